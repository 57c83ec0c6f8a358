#include "optional_features.h"

#include "required.h"

static enum support present_if(bool present)
{
    return present ? SUPPORT_PRESENT : SUPPORT_ABSENT;
}

static enum support detected_by(const struct record *device, cl_uint query)
{
    cl_ulong value;
    if (record_requirement(device, query) == NOT_REQUIRED)
        return SUPPORT_ABSENT;
    return required_number(device, query, &value) ? present_if(value != 0) : SUPPORT_UNKNOWN;
}

static enum support read_write_images(const struct record *device)
{
    enum support images = detected_by(device, CL_DEVICE_IMAGE_SUPPORT);
    if (images != SUPPORT_PRESENT || is_opencl_2(device))
        return images;
    return detected_by(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS);
}

static enum support doubles(const struct record *device)
{
    enum support configured = detected_by(device, CL_DEVICE_DOUBLE_FP_CONFIG);
    return configured == SUPPORT_ABSENT && record_has_extension(device, "cl_khr_fp64") ? SUPPORT_UNKNOWN : configured;
}

static enum support sub_groups(const struct record *device)
{
    cl_version version = record_version(device);
    if (version == OPENCL_VERSION(2, 1) || version == OPENCL_VERSION(2, 2) || version == OPENCL_VERSION(3, 1))
        return SUPPORT_PRESENT;
    return detected_by(device, CL_DEVICE_MAX_NUM_SUB_GROUPS);
}

static enum support required_in_2_or(const struct record *device, cl_uint query)
{
    return is_opencl_2(device) ? SUPPORT_PRESENT : detected_by(device, query);
}

enum support feature_support(const struct record *device, enum feature feature)
{
    switch (feature) {
    case EVERY_DEVICE:
        return SUPPORT_PRESENT;
    case IMAGES:
        return detected_by(device, CL_DEVICE_IMAGE_SUPPORT);
    case READ_WRITE_IMAGES:
        return read_write_images(device);
    case DOUBLES:
        return doubles(device);
    case HALVES:
        return present_if(record_has_extension(device, "cl_khr_fp16"));
    case PIPES:
        return required_in_2_or(device, CL_DEVICE_PIPE_SUPPORT);
    case DEVICE_QUEUES:
        return required_in_2_or(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES);
    case GLOBAL_VARIABLES:
        return required_in_2_or(device, CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
    case SUB_GROUPS:
        return sub_groups(device);
    case COMPILER:
        return detected_by(device, CL_DEVICE_COMPILER_AVAILABLE);
    }
    return SUPPORT_UNKNOWN;
}

const char *feature_name(enum feature feature)
{
    static const char *const names[] = {
        [EVERY_DEVICE] = "the core features",
        [IMAGES] = "images",
        [READ_WRITE_IMAGES] = "read-write images",
        [DOUBLES] = "double precision",
        [HALVES] = "half precision",
        [PIPES] = "pipes",
        [DEVICE_QUEUES] = "on-device queues",
        [GLOBAL_VARIABLES] = "program-scope global variables",
        [SUB_GROUPS] = "sub-groups",
        [COMPILER] = "a compiler",
    };
    return names[feature];
}

const char *device_class_text(const struct record *device, enum feature feature)
{
    const char *kind = text("OpenCL %s %s profile", short_version_text(record_version(device)),
                            record_is_embedded(device) ? "embedded" : "full");
    return feature == EVERY_DEVICE ? kind : text("%s with %s", kind, feature_name(feature));
}
