/* Command buffers, mutable dispatch and remapping for a driver that lacks their newest revisions.

   A command is a list of arguments, which each enqueue passes to the driver's own enqueue function. The commands run
   one at a time, and as far from the order of recording as their dependencies allow, so one that lacks a dependency
   always shows it. The revisions and capabilities are read from the device's answers, from revision 0.9.5 on. */
#ifndef REFERENCE_COMMAND_BUFFERS_H
#define REFERENCE_COMMAND_BUFFERS_H

#include "reference.h"

/* The system's headers have an older revision. */
enum {
    PLATFORM_CAPABILITIES = 0x0908,
    SUPPORTED_QUEUE_PROPERTIES = 0x129A,
    NUM_SYNC_DEVICES = 0x12AB,
    SYNC_DEVICES = 0x12AC,
    BUFFER_CONTEXT = 0x1299,
    BUFFER_ASSERTS = 0x12B7,
    COMMAND_ASSERTS = 0x12B8,
    COMMAND_PROPERTIES_ARRAY = 0x12A2,
};
enum { UNIVERSAL_SYNC = 1, REMAP_QUEUES = 2, AUTOMATIC_REMAP = 4 };
enum { CAPABILITY_MULTIPLE_QUEUE = 1 << 4, FLAG_DEVICE_SIDE_SYNC = 1 << 2 };
enum { STATE_RECORDING, STATE_EXECUTABLE, STATE_PENDING, STATE_FINALIZED = 2 };
enum { MOST_QUEUES = 4, MOST_PROPERTIES = 5, MOST_ARGUMENTS = 16 };
enum { PIXEL_SIZE = 4 }; /* of every image here */

#define BASE_EXTENSION "cl_khr_command_buffer"
#define MUTABLE_EXTENSION "cl_khr_command_buffer_mutable_dispatch"
#define MULTI_DEVICE_EXTENSION "cl_khr_command_buffer_multi_device"

struct property_list {
    cl_properties items[MOST_PROPERTIES];
    size_t count; /* with the end; 0 for NULL */
};

struct argument_notes {
    cl_ulong set;                      /* a bit for each */
    size_t null_sizes[MOST_ARGUMENTS]; /* of local memory and NULL buffers; else 0 */
};

struct kernel_state {
    cl_kernel own; /* a clone, which holds the arguments */
    struct argument_notes arguments;
    cl_uint dimensions;
    size_t offset[3];
    size_t global[3];
    size_t local[3];
};

struct _cl_mutable_command_khr { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the headers name
                                    it */
    cl_command_type type;
    cl_command_buffer_khr buffer;
    cl_uint queue_index;
    bool *follows; /* for each earlier command */
    struct property_list properties;

    cl_mem objects[2]; /* the source and the destination, as in the next four */
    void *addresses[2];
    size_t origins[2][3];
    size_t row_pitches[2];
    size_t slice_pitches[2];
    size_t region[3];
    unsigned char pattern[128];
    size_t pattern_size;
    const void *callers_pattern; /* for a fault */

    cl_kernel kernel;
    cl_bitfield updatable;
    struct kernel_state state;
};
typedef struct _cl_mutable_command_khr recorded_command;

struct _cl_command_buffer_khr { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the headers name it
                                 */
    _Atomic cl_uint references;
    _Atomic cl_uint runs;    /* that are incomplete */
    _Atomic cl_uint holders; /* both of those */
    cl_context context;
    cl_command_queue queues[MOST_QUEUES];
    cl_device_id devices[MOST_QUEUES];
    cl_uint queue_count;
    struct property_list properties;
    cl_bitfield flags;
    cl_bitfield asserts;
    bool is_finalized;
    recorded_command **commands;
    cl_uint command_count;
};

/* The arguments that all recording functions share. */
struct record_call {
    cl_command_buffer_khr buffer;
    cl_command_queue queue;
    const cl_properties *properties;
    cl_uint wait_count;
    const cl_sync_point_khr *wait_list;
    cl_sync_point_khr *sync_point;
    cl_mutable_command_khr *handle;
};
#define RECORD_PARAMETERS(...)                                                                          \
    cl_command_buffer_khr buffer, cl_command_queue queue, const cl_properties *properties, __VA_ARGS__, \
        cl_uint wait_count, const cl_sync_point_khr *wait_list, cl_sync_point_khr *sync_point,          \
        cl_mutable_command_khr *handle
#define RECORD_CALL ((struct record_call){ buffer, queue, properties, wait_count, wait_list, sync_point, handle })

cl_ulong answer_of(cl_platform_id platform, cl_device_id device, cl_uint query);
bool buffer_has(cl_command_buffer_khr buffer, const char *extension, cl_uint patch);
cl_command_queue_properties properties_of_queue(cl_command_queue queue);
cl_device_id device_of_queue(cl_command_queue queue);
cl_context context_of_queue(cl_command_queue queue);
/* Copies a list in which only the two names may occur, and gives their values. */
cl_int read_properties(const cl_properties *list, const cl_properties names[2], cl_bitfield values[2],
                       struct property_list *copy);
cl_int check_queue_properties(cl_command_queue queue);
cl_command_buffer_khr CL_API_CALL create_command_buffer(cl_uint count, const cl_command_queue *queues,
                                                        const cl_properties *properties, cl_int *error);
void drop_command_buffer(void *object);
cl_uint state_of_buffer(cl_command_buffer_khr buffer);

/* Sets the command's buffer and queue. */
cl_int check_record_call(struct record_call call, recorded_command *command);
/* Takes a copy of the command, and references to its objects. */
cl_int append_command(struct record_call call, const recorded_command *command);
recorded_command *add_copy_of_command(cl_command_buffer_khr buffer, const recorded_command *command);
cl_kernel clone_of(const struct kernel_state *state);
bool lacks_arguments(const recorded_command *command);

void install_recording(void);
void install_recorded_kernels(void);
void install_replay(void);

#endif
