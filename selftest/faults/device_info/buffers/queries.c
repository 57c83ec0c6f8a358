/* Wrong answers of clGetMemObjectInfo. */
#include <string.h>

#include "fault.h"

static cl_ulong true_answer(const struct reply *reply, cl_mem_info query)
{
    union {
        cl_uint word;
        cl_ulong wide;
    } answer = { .wide = 0 };
    size_t size = 0;
    /* The query is another than the one being edited, so this does not recur. */
    layer_dispatch.clGetMemObjectInfo(ARGUMENT(reply->call, cl_mem, "memobj"), query, sizeof answer, &answer, &size);
    return size == sizeof answer.word ? answer.word : answer.wide;
}

static void forget_buffer_of_image(struct reply *reply)
{
    if (true_answer(reply, CL_MEM_TYPE) == CL_MEM_OBJECT_IMAGE1D_BUFFER)
        memset(reply->bytes, 0, reply->size);
}

/* pocl/pocl@8bd0212 */
FAULT(image_forgets_its_buffer, .tests = "derived_image_info",
      .expect = "mem_info_value/CL_MEM_ASSOCIATED_MEMOBJECT:image1d_buffer")
{
    edit_reply(OBJECTS, CL_MEM_ASSOCIATED_MEMOBJECT, forget_buffer_of_image);
}

static void drop_host_access_of_part(struct reply *reply)
{
    cl_mem_flags flags;
    memcpy(&flags, reply->bytes, sizeof flags);
    if (true_answer(reply, CL_MEM_ASSOCIATED_MEMOBJECT))
        reply_set(reply, &(cl_mem_flags){ flags & ~(cl_mem_flags)CL_MEM_HOST_WRITE_ONLY }, sizeof flags);
}

FAULT(sub_buffer_hides_a_flag, .tests = "sub_buffer_info", .expect = "mem_info_value/CL_MEM_FLAGS:sub_buffer")
{
    edit_reply(OBJECTS, CL_MEM_FLAGS, drop_host_access_of_part);
}

static void leave_out_origin(struct reply *reply)
{
    uintptr_t pointer;
    memcpy(&pointer, reply->bytes, sizeof pointer);
    if (pointer)
        reply_set(reply, &(uintptr_t){ pointer - true_answer(reply, CL_MEM_OFFSET) }, sizeof pointer);
}

FAULT(sub_buffer_reports_host_memory_of_parent, .tests = "sub_buffer_info",
      .expect = "mem_info_value/CL_MEM_HOST_PTR:sub_buffer")
{
    edit_reply(OBJECTS, CL_MEM_HOST_PTR, leave_out_origin);
}

FAULT(buffer_forgets_its_properties, .tests = "buffer_info",
      .expect = "mem_info_value/CL_MEM_PROPERTIES:buffer_with_properties")
{
    set_empty(OBJECTS, CL_MEM_PROPERTIES);
}

FAULT(buffer_over_svm_denies_it, .tests = "svm_buffers", .expect = "mem_info_value/CL_MEM_USES_SVM_POINTER:svm_buffer")
{
    set_uint(OBJECTS, CL_MEM_USES_SVM_POINTER, CL_FALSE);
}

static void count_one_mapping_at_most(struct reply *reply)
{
    cl_uint count;
    memcpy(&count, reply->bytes, sizeof count);
    reply_set(reply, &(cl_uint){ count > 0 }, sizeof count);
}

FAULT(map_count_is_too_large, .tests = "several_mappings", .expect = "mem_info_value/CL_MEM_MAP_COUNT:mapped_*")
{
    set_uint(OBJECTS, CL_MEM_MAP_COUNT, 4);
}

LEGAL(map_count_is_stale, .tests = "several_mappings", .expect = "mem_info_unclear/CL_MEM_MAP_COUNT:mapped_*")
{
    edit_reply(OBJECTS, CL_MEM_MAP_COUNT, count_one_mapping_at_most);
}

FAULT(mem_reference_count_stays, .tests = "mem_lifetimes", .expect = "mem_info_unclear/CL_MEM_REFERENCE_COUNT*")
{
    set_uint(OBJECTS, CL_MEM_REFERENCE_COUNT, 1);
}

FAULT(mem_type_has_eight_bytes, .tests = "buffer_info", .expect = "mem_info_protocol/CL_MEM_TYPE:size")
{
    resize(OBJECTS, CL_MEM_TYPE, sizeof(cl_ulong));
}

static void show_default_access(struct reply *reply)
{
    cl_mem_flags flags;
    memcpy(&flags, reply->bytes, sizeof flags);
    if (!(flags & (CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)))
        reply_set(reply, &(cl_mem_flags){ flags | CL_MEM_READ_WRITE }, sizeof flags);
}

static void pad_image(struct reply *reply)
{
    if (true_answer(reply, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
        reply_set(reply, &(size_t){ 1 << 16 }, sizeof(size_t));
}

LEGAL(memory_shows_defaults_and_padding, .tests = "buffer_info sub_buffer_info image_info")
{
    edit_reply(OBJECTS, CL_MEM_FLAGS, show_default_access);
    edit_reply(OBJECTS, CL_MEM_SIZE, pad_image);
}

FAULT(buffer_has_an_offset, .tests = "buffer_info", .expect = "mem_info_value/CL_MEM_OFFSET*")
{
    add_to(OBJECTS, CL_MEM_OFFSET, 1);
}

FAULT(buffer_has_an_aligned_offset, .tests = "buffer_info", .expect = "mem_info_value/CL_MEM_OFFSET*")
{
    add_to(OBJECTS, CL_MEM_OFFSET, 128);
}
