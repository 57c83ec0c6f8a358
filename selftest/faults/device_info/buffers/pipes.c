/* Pipes for the host alone, made of buffers, and their faults. */
#include <string.h>

#include "fault.h"
#include "wrong_calls.h"

enum { MOST_PIPES = 64, LARGEST_PACKET = 1024 };

static struct pipe {
    cl_mem buffer;
    cl_uint packet_size;
    cl_uint packets;
} pipes[MOST_PIPES];

static struct pipe *find_pipe(cl_mem object)
{
    for (size_t i = 0; i < MOST_PIPES; i++) {
        if (pipes[i].buffer == object)
            return &pipes[i];
    }
    return NULL;
}

static bool is_pipe(cl_mem object)
{
    return object && find_pipe(object);
}

static void CL_CALLBACK forget_pipe(cl_mem object, void *pipe)
{
    (void)object;
    ((struct pipe *)pipe)->buffer = NULL;
}

static void create_pipe(struct api_call *call)
{
    const cl_mem_flags allowed = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    struct pipe made = { NULL, ARGUMENT(call, cl_uint, "pipe_packet_size"),
                         ARGUMENT(call, cl_uint, "pipe_max_packets") };
    struct pipe *place = find_pipe(NULL);
    if ((ARGUMENT(call, cl_mem_flags, "flags") & ~allowed) || *argument(call, "properties"))
        call->error = CL_INVALID_VALUE;
    else if (made.packet_size == 0 || made.packet_size > LARGEST_PACKET || made.packets == 0)
        call->error = CL_INVALID_PIPE_SIZE;
    else if (!place)
        call->error = CL_OUT_OF_HOST_MEMORY;
    else
        made.buffer = layer_dispatch.clCreateBuffer(ARGUMENT(call, cl_context, "context"), allowed,
                                                    (size_t)made.packet_size * made.packets, NULL, &call->error);
    call->result = made.buffer;
    if (made.buffer) {
        *place = made;
        layer_dispatch.clSetMemObjectDestructorCallback(made.buffer, forget_pipe, place);
    }
}

static cl_int CL_API_CALL get_pipe_info(cl_mem object, cl_pipe_info query, size_t room, void *value, size_t *size_ret)
{
    FIRED(clGetPipeInfo);
    if (!is_pipe(object))
        return CL_INVALID_MEM_OBJECT;
    const struct pipe *pipe = find_pipe(object);
    size_t size = query == CL_PIPE_PROPERTIES ? 0 : sizeof(cl_uint);
    if ((size && query != CL_PIPE_PACKET_SIZE && query != CL_PIPE_MAX_PACKETS) || (value && room < size))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, query == CL_PIPE_PACKET_SIZE ? &pipe->packet_size : &pipe->packets, size);
    if (size_ret)
        *size_ret = size;
    return CL_SUCCESS;
}

static void name_pipe_type(struct reply *reply)
{
    if (is_pipe(ARGUMENT(reply->call, cl_mem, "memobj")))
        reply_set(reply, &(cl_mem_object_type){ CL_MEM_OBJECT_PIPE }, sizeof(cl_mem_object_type));
}

static void refuse_to_unmap_pipe(struct api_call *call)
{
    if (is_pipe(ARGUMENT(call, cl_mem, "memobj")))
        call->error = CL_INVALID_MEM_OBJECT;
    else
        call_below(call);
}

LEGAL(pipes_on_the_host, .on = "has_pipes", .tests = "pipe_info pipe_errors mem_lifetimes")
{
    intercept_calls("clCreatePipe", create_pipe);
    HOOK(clGetPipeInfo, get_pipe_info);
    intercept_calls("clEnqueueUnmapMemObject", refuse_to_unmap_pipe);
    edit_reply(OBJECTS, CL_MEM_TYPE, name_pipe_type);
}

static void make_room_for_one_more(struct api_call *call)
{
    if (ARGUMENT(call, cl_uint, "pipe_max_packets") == 1) {
        call->error = CL_INVALID_PIPE_SIZE;
        return;
    }
    ++*argument(call, "pipe_max_packets");
    call_below(call);
}

FAULT(pipe_counts_its_spare_packet, .on = "pipes_on_the_host", .tests = "pipe_info",
      .expect = "pipe_info_value/CL_PIPE_MAX_PACKETS pipe_created/clCreatePipe pipe_created/clCreatePipe:no_error_code")
{
    intercept_calls("clCreatePipe", make_room_for_one_more);
    require_errcode("clCreatePipe");
}

FAULT(pipe_functions_give_wrong_codes, .on = "pipes_on_the_host", .tests = "pipe_info pipe_errors",
      .expect = "pipe_errors/clCreatePipe:*:code pipe_errors/clGetPipeInfo:*:code pipe_errors/clEnqueue*:pipe:code "
                "pipe_info_protocol/*")
{
    give_wrong_codes("clCreatePipe clGetPipeInfo clEnqueueReadBuffer clEnqueueUnmapMemObject");
}
