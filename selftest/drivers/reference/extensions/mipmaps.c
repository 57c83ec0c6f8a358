/* The host's side of cl_khr_mipmap_image. Each level is an image of its own, and the first stands for all. */
#include <string.h>

#include "extensions.h"

enum { MOST_LEVELS = 16 };

struct mipmap {
    cl_mem levels[MOST_LEVELS];
    cl_uint count;
    size_t level_axis;
    cl_mem last_mapped;
};
static struct marks mipmaps;

static void create_levels(struct api_call *call)
{
    const cl_image_desc *given = ARGUMENT(call, const cl_image_desc *, "image_desc");
    if (!given || given->num_mip_levels == 0) {
        call_below(call);
        return;
    }
    if (*argument(call, "host_ptr") || given->buffer || given->num_mip_levels > MOST_LEVELS) {
        call->error = CL_INVALID_VALUE;
        return;
    }
    struct mipmap mipmap = { .count = given->num_mip_levels,
                             .level_axis =
                                 1U + !!given->image_height + (given->image_depth || given->image_array_size) };
    cl_image_desc level = *given;
    level.num_mip_levels = 0;
    *argument(call, "image_desc") = (uintptr_t)&level;
    for (cl_uint i = 0; i < mipmap.count; i++) {
        call_below(call);
        mipmap.levels[i] = call->result;
        level.image_width /= level.image_width > 1 ? 2 : 1;
        level.image_height /= level.image_height > 1 ? 2 : 1;
        level.image_depth /= level.image_depth > 1 ? 2 : 1;
    }
    call->result = mipmap.levels[0];
    if (call->result)
        mark_memory(&mipmaps, call->result, copy_of(&mipmap, sizeof mipmap));
}

static void pick_levels(struct api_call *call)
{
    static const char *const names[][2] = { { "image", "origin" },
                                            { "src_image", "src_origin" },
                                            { "dst_image", "dst_origin" } };
    size_t origins[COUNT(names)][4] = { { 0 } };
    for (size_t i = 0; i < COUNT(names); i++) {
        struct mipmap *mipmap =
            has_argument(call, names[i][0]) ? mark_of(&mipmaps, ARGUMENT(call, cl_mem, names[i][0])) : NULL;
        if (!mipmap)
            continue;
        const size_t *origin = ARGUMENT(call, const size_t *, names[i][1]);
        if (origin[mipmap->level_axis] >= mipmap->count) {
            call->error = CL_INVALID_MIP_LEVEL;
            return;
        }
        memcpy(origins[i], origin, mipmap->level_axis * sizeof *origin);
        cl_mem level = mipmap->levels[origin[mipmap->level_axis]];
        if (has_argument(call, "map_flags"))
            mipmap->last_mapped = level;
        *argument(call, names[i][0]) = (uintptr_t)level;
        *argument(call, names[i][1]) = (uintptr_t)origins[i];
    }
    call_below(call);
}

static void unmap_level(struct api_call *call)
{
    const struct mipmap *mipmap = mark_of(&mipmaps, ARGUMENT(call, cl_mem, "memobj"));
    if (mipmap)
        *argument(call, "memobj") = (uintptr_t)mipmap->last_mapped;
    call_below(call);
}

static void count_levels(struct reply *reply)
{
    const struct mipmap *mipmap = mark_of(&mipmaps, ARGUMENT(reply->call, cl_mem, "image"));
    if (mipmap)
        reply_set(reply, &mipmap->count, sizeof mipmap->count);
}

/* No kernel samples the levels here, so the filter is dropped. */
static void drop_filter(struct api_call *call)
{
    const cl_sampler_properties *given = ARGUMENT(call, const cl_sampler_properties *, "sampler_properties");
    cl_sampler_properties kept[16] = { 0 };
    for (size_t count = 0; given && *given && count + 2 < COUNT(kept); given += 2) {
        if (*given != CL_SAMPLER_MIP_FILTER_MODE_KHR) {
            kept[count++] = given[0];
            kept[count++] = given[1];
        }
    }
    *argument(call, "sampler_properties") = (uintptr_t)kept;
    call_below(call);
}

LEGAL(reference_mipmaps, .tests = "mipmaps")
{
    add_extension(DEVICES, "cl_khr_mipmap_image", VERSION(1, 0, 0));
    intercept_calls("clCreateImage", create_levels);
    intercept_calls("clEnqueue*Image*", pick_levels);
    intercept_calls("clEnqueueUnmapMemObject", unmap_level);
    intercept_calls("clCreateSamplerWithProperties", drop_filter);
    edit_reply(OBJECTS, CL_IMAGE_NUM_MIP_LEVELS, count_levels);
}
