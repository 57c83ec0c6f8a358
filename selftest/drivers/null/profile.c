/* The platform and its devices. They offer what `fixed` leaves of PoCL, so a device profile of the layer fits both. */
#include <stdlib.h>
#include <string.h>

#include "null.h"

struct row {
    cl_uint query;
    const void *bytes;
    size_t size;
};
/* clang-format off */
#define ARRAY(query, type, ...) { query, (const type[]){ __VA_ARGS__ }, sizeof((const type[]){ __VA_ARGS__ }) }
#define TEXT(query, text) { query, text, sizeof(text) }
#define EMPTY(query) { query, "", 0 }
#define NAMED(name, major, minor) { CL_MAKE_VERSION(major##U, minor##U, 0U), name },
/* clang-format on */
#define UINT(query, value) ARRAY(query, cl_uint, value)
#define ULONG(query, value) ARRAY(query, cl_ulong, value)
#define SIZE(query, value) ARRAY(query, size_t, value)
#define NAMES(query, list) ARRAY(query, cl_name_version, list(NAMED))
#define WORD(name, major, minor) name " "

#define MIB (1024ULL * 1024)
#define EVERY_FP_FLAG \
    (CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA)
#define ATOMICS                                                                                         \
    (CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST | \
     CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE)
#define VECTOR_WIDTHS(type, width) \
    UINT(CL_DEVICE_PREFERRED_VECTOR_WIDTH_##type, width), UINT(CL_DEVICE_NATIVE_VECTOR_WIDTH_##type, width)

/* clang-format off */
#define DEVICE_EXTENSIONS(each)                      \
    each("cl_khr_byte_addressable_store", 1, 0)      \
    each("cl_khr_global_int32_base_atomics", 1, 0)   \
    each("cl_khr_global_int32_extended_atomics", 1, 0) \
    each("cl_khr_local_int32_base_atomics", 1, 0)    \
    each("cl_khr_local_int32_extended_atomics", 1, 0) \
    each("cl_khr_3d_image_writes", 1, 0)             \
    each("cl_khr_command_buffer", 0, 9)              \
    each("cl_khr_int64_base_atomics", 1, 0)          \
    each("cl_khr_int64_extended_atomics", 1, 0)      \
    each("cl_khr_fp64", 1, 0)                        \
    each("cl_khr_create_command_queue", 1, 0)        \
    each("cl_khr_extended_versioning", 1, 0)
#define PLATFORM_EXTENSIONS(each) each("cl_khr_icd", 1, 0) DEVICE_EXTENSIONS(each)
#define C_VERSIONS(each) each("OpenCL C", 1, 0) each("OpenCL C", 1, 1) each("OpenCL C", 1, 2) each("OpenCL C", 3, 0)
#define C_FEATURES(each)                          \
    each("__opencl_c_3d_image_writes", 3, 0)      \
    each("__opencl_c_images", 3, 0)               \
    each("__opencl_c_atomic_order_acq_rel", 3, 0) \
    each("__opencl_c_atomic_order_seq_cst", 3, 0) \
    each("__opencl_c_atomic_scope_device", 3, 0)  \
    each("__opencl_c_read_write_images", 3, 0)    \
    each("__opencl_c_int64", 3, 0)                \
    each("__opencl_c_fp64", 3, 0)
/* clang-format on */
#define BUILT_IN_KERNELS(each) each("null.first", 1, 0) each("null.second", 1, 0)

static const struct row platform_rows[] = {
    TEXT(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
    TEXT(CL_PLATFORM_VERSION, "OpenCL 3.0 null"),
    UINT(CL_PLATFORM_NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0)),
    TEXT(CL_PLATFORM_NAME, "Null platform"),
    TEXT(CL_PLATFORM_VENDOR, "clconform"),
    TEXT(CL_PLATFORM_EXTENSIONS, PLATFORM_EXTENSIONS(WORD)),
    NAMES(CL_PLATFORM_EXTENSIONS_WITH_VERSION, PLATFORM_EXTENSIONS),
    ULONG(CL_PLATFORM_HOST_TIMER_RESOLUTION, 0),
    TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "NULL"),
};

static const struct row device_rows[] = {
    ULONG(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU),
    ARRAY(CL_DEVICE_PLATFORM, cl_platform_id, &the_platform),
    TEXT(CL_DEVICE_NAME, "Null device"),
    TEXT(CL_DEVICE_VENDOR, "clconform"),
    UINT(CL_DEVICE_VENDOR_ID, 0x10000),
    TEXT(CL_DRIVER_VERSION, "1.0"),
    TEXT(CL_DEVICE_PROFILE, "FULL_PROFILE"),
    TEXT(CL_DEVICE_VERSION, "OpenCL 3.0 null"),
    UINT(CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(3, 0, 0)),
    TEXT(CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED, "v0000-01-01-00"),
    TEXT(CL_DEVICE_EXTENSIONS, DEVICE_EXTENSIONS(WORD)),
    NAMES(CL_DEVICE_EXTENSIONS_WITH_VERSION, DEVICE_EXTENSIONS),
    UINT(CL_DEVICE_AVAILABLE, CL_TRUE),

    UINT(CL_DEVICE_MAX_COMPUTE_UNITS, 2),
    UINT(CL_DEVICE_MAX_CLOCK_FREQUENCY, 1000),
    UINT(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3),
    ARRAY(CL_DEVICE_MAX_WORK_ITEM_SIZES, size_t, 4096, 4096, 4096),
    SIZE(CL_DEVICE_MAX_WORK_GROUP_SIZE, 4096),
    SIZE(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 8),
    UINT(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, CL_FALSE),
    UINT(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_FALSE),
    UINT(CL_DEVICE_MAX_NUM_SUB_GROUPS, 0),
    UINT(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_FALSE),
    ULONG(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL),
    SIZE(CL_DEVICE_MAX_PARAMETER_SIZE, 1024),
    SIZE(CL_DEVICE_PRINTF_BUFFER_SIZE, 16 * MIB),

    VECTOR_WIDTHS(CHAR, 16),
    VECTOR_WIDTHS(SHORT, 8),
    VECTOR_WIDTHS(INT, 4),
    VECTOR_WIDTHS(LONG, 2),
    VECTOR_WIDTHS(HALF, 0),
    VECTOR_WIDTHS(FLOAT, 4),
    VECTOR_WIDTHS(DOUBLE, 2),
    ULONG(CL_DEVICE_HALF_FP_CONFIG, 0),
    ULONG(CL_DEVICE_SINGLE_FP_CONFIG, EVERY_FP_FLAG),
    ULONG(CL_DEVICE_DOUBLE_FP_CONFIG, EVERY_FP_FLAG),

    UINT(CL_DEVICE_ADDRESS_BITS, 64),
    UINT(CL_DEVICE_ENDIAN_LITTLE, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__),
    ULONG(CL_DEVICE_GLOBAL_MEM_SIZE, 16384 * MIB),
    ULONG(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 8192 * MIB),
    UINT(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 1024),
    UINT(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, 128),
    UINT(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, CL_READ_WRITE_CACHE),
    UINT(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 64),
    ULONG(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 32 * MIB),
    ULONG(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, MIB),
    UINT(CL_DEVICE_MAX_CONSTANT_ARGS, 8),
    UINT(CL_DEVICE_LOCAL_MEM_TYPE, CL_GLOBAL),
    ULONG(CL_DEVICE_LOCAL_MEM_SIZE, MIB),
    UINT(CL_DEVICE_ERROR_CORRECTION_SUPPORT, CL_FALSE),
    UINT(CL_DEVICE_HOST_UNIFIED_MEMORY, CL_TRUE),
    ULONG(CL_DEVICE_SVM_CAPABILITIES,
          CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS),
    UINT(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_FALSE),
    SIZE(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 0),
    SIZE(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 0),
    ULONG(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, ATOMICS),
    ULONG(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
    UINT(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0),
    UINT(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0),
    UINT(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0),

    UINT(CL_DEVICE_IMAGE_SUPPORT, CL_TRUE),
    UINT(CL_DEVICE_MAX_READ_IMAGE_ARGS, 128),
    UINT(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 128),
    UINT(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 128),
    UINT(CL_DEVICE_MAX_SAMPLERS, 16),
    SIZE(CL_DEVICE_IMAGE2D_MAX_WIDTH, 16384),
    SIZE(CL_DEVICE_IMAGE2D_MAX_HEIGHT, 16384),
    SIZE(CL_DEVICE_IMAGE3D_MAX_WIDTH, 2048),
    SIZE(CL_DEVICE_IMAGE3D_MAX_HEIGHT, 2048),
    SIZE(CL_DEVICE_IMAGE3D_MAX_DEPTH, 2048),
    SIZE(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 512 * MIB),
    SIZE(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 2048),
    UINT(CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 0),
    UINT(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 0),
    UINT(CL_DEVICE_PIPE_SUPPORT, CL_FALSE),
    UINT(CL_DEVICE_MAX_PIPE_ARGS, 0),
    UINT(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 0),
    UINT(CL_DEVICE_PIPE_MAX_PACKET_SIZE, 0),

    ULONG(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
    SIZE(CL_DEVICE_PROFILING_TIMER_RESOLUTION, 1),
    UINT(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, CL_TRUE),
    ULONG(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 0),
    ULONG(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, 0),
    UINT(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 0),
    UINT(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 0),
    UINT(CL_DEVICE_MAX_ON_DEVICE_QUEUES, 0),
    UINT(CL_DEVICE_MAX_ON_DEVICE_EVENTS, 0),
    ULONG(CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR, CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR),
    ULONG(CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR, 0),

    UINT(CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE),
    UINT(CL_DEVICE_LINKER_AVAILABLE, CL_TRUE),
    TEXT(CL_DEVICE_OPENCL_C_VERSION, "OpenCL C 1.2 null"),
    UINT(CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR, CL_MAKE_VERSION(1, 2, 0)),
    NAMES(CL_DEVICE_OPENCL_C_ALL_VERSIONS, C_VERSIONS),
    NAMES(CL_DEVICE_OPENCL_C_FEATURES, C_FEATURES),
    TEXT(CL_DEVICE_IL_VERSION, ""),
    EMPTY(CL_DEVICE_ILS_WITH_VERSION),
    TEXT(CL_DEVICE_BUILT_IN_KERNELS, "null.first;null.second"),
    NAMES(CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION, BUILT_IN_KERNELS),

    ARRAY(CL_DEVICE_PARENT_DEVICE, cl_device_id, NULL),
    UINT(CL_DEVICE_REFERENCE_COUNT, 1),
    UINT(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 2),
    ARRAY(CL_DEVICE_PARTITION_PROPERTIES, cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY,
          CL_DEVICE_PARTITION_BY_COUNTS),
    ULONG(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, 0),
    ARRAY(CL_DEVICE_PARTITION_TYPE, cl_device_partition_property, 0),
};

struct _cl_platform_id the_platform;
static struct _cl_device_id all_devices[MOST_DEVICES];
static cl_uint device_count;

void init_platform(const cl_icd_dispatch *dispatch)
{
    the_platform.dispatch = dispatch;
    device_count = getenv("NULL_DRIVER_TWO_DEVICES") ? 2 : 1;
    for (cl_uint i = 0; i < device_count; i++)
        all_devices[i].dispatch = dispatch;
}

bool is_device(cl_device_id device)
{
    return device == &all_devices[0] || device == &all_devices[device_count - 1];
}

cl_int give(struct outputs outputs, const void *answer, size_t size)
{
    if (outputs.value && outputs.room < size)
        return CL_INVALID_VALUE;
    if (outputs.value)
        memcpy(outputs.value, answer, size);
    if (outputs.size_ret)
        *outputs.size_ret = size;
    return CL_SUCCESS;
}

static cl_int give_row(struct outputs outputs, const struct row *rows, size_t count, cl_uint query)
{
    for (size_t i = 0; i < count; i++) {
        if (rows[i].query == query)
            return give(outputs, rows[i].bytes, rows[i].size);
    }
    return CL_INVALID_VALUE;
}

cl_int CL_API_CALL platform_info(cl_platform_id platform, cl_platform_info query, size_t room, void *value,
                                 size_t *size_ret)
{
    if (platform && platform != &the_platform)
        return CL_INVALID_PLATFORM;
    return give_row((struct outputs){ room, value, size_ret }, platform_rows, COUNT(platform_rows), query);
}

cl_int CL_API_CALL device_info(cl_device_id device, cl_device_info query, size_t room, void *value, size_t *size_ret)
{
    if (!is_device(device))
        return CL_INVALID_DEVICE;
    return give_row((struct outputs){ room, value, size_ret }, device_rows, COUNT(device_rows), query);
}

cl_int CL_API_CALL device_ids(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
                              cl_uint *count_ret)
{
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    if (platform && platform != &the_platform)
        return CL_INVALID_PLATFORM;
    if (type != CL_DEVICE_TYPE_ALL && (type == 0 || type & ~known))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? room == 0 : !count_ret)
        return CL_INVALID_VALUE;
    cl_uint count = type & CL_DEVICE_TYPE_CPU ? device_count : (type & CL_DEVICE_TYPE_DEFAULT) != 0;
    for (cl_uint i = 0; devices && i < count && i < room; i++)
        devices[i] = &all_devices[i];
    if (count_ret)
        *count_ret = count;
    return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}
