/* Every command that moves pixels, at the far end of an image. */
#include "image_commands.h"

#include <string.h>

enum { AXES = 3 };

/* Pixels on their way into an image or out of it. */
struct passage {
    struct test_env env;
    struct large_image of;
    size_t origin[AXES];
    size_t region[AXES];
    size_t size;
    unsigned char *sent, *received;
};

static struct test_outcome by_host(const struct passage *at, bool stores, unsigned char *pixels)
{
    cl_command_queue queue = at->env.queue;
    return outcome_of(
        stores ? clEnqueueWriteImage(queue, at->of.image, CL_TRUE, at->origin, at->region, 0, 0, pixels, 0, NULL, NULL)
               : clEnqueueReadImage(queue, at->of.image, CL_TRUE, at->origin, at->region, 0, 0, pixels, 0, NULL, NULL));
}

/* It changes the pixels to copies of the first. */
static struct test_outcome by_fill(const struct passage *at, MAYBE_UNUSED bool stores, unsigned char *pixels)
{
    size_t pixel_size = at->of.pixel_size;
    cl_uint color[4] = { 0 };
    if (pixel_size == sizeof color) {
        memcpy(color, pixels, sizeof color);
        exchange_byte_order(at->env.device, color, sizeof *color, ARRAY_COUNT(color));
    } else {
        for (size_t channel = 0; channel < pixel_size; channel++)
            color[channel] = pixels[channel];
    }
    for (size_t i = pixel_size; i < at->size; i++)
        pixels[i] = pixels[i - pixel_size];
    return outcome_of(clEnqueueFillImage(at->env.queue, at->of.image, color, at->origin, at->region, 0, NULL, NULL));
}

static struct test_outcome by_buffer(const struct passage *at, bool stores, unsigned char *pixels)
{
    cl_command_queue queue = at->env.queue;
    cl_mem buffer;
    TRY(new_buffer(at->env, at->size, pixels, &buffer));
    if (stores) {
        TRY(clEnqueueCopyBufferToImage(queue, buffer, at->of.image, 0, at->origin, at->region, 0, NULL, NULL));
    } else {
        TRY(clEnqueueCopyImageToBuffer(queue, at->of.image, buffer, at->origin, at->region, 0, 0, NULL, NULL));
        TRY(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, at->size, pixels, 0, NULL, NULL));
    }
    return outcome_of(clReleaseMemObject(buffer));
}

/* The same region at the start of a new image of the same kind, which is no larger than it must be. */
static struct test_outcome new_counterpart(const struct passage *at, struct passage *other)
{
    enum { BUFFER_SIZE = 1 << 16 };
    *other = *at;
    struct image_shape *shape = &other->of.shape;
    for (size_t i = 0; i < AXES; i++) {
        other->origin[i] = 0;
        shape->extent[i] = at->region[i] == 1 && shape->extent[i] > 1 ? 2 : at->region[i];
    }
    if (shape->buffer)
        TRY(new_buffer(at->env, BUFFER_SIZE, NULL, &shape->buffer));
    return outcome_of(create_image(at->env, CL_MEM_READ_ONLY, at->of.format, *shape, &other->of.image));
}

static struct test_outcome by_image(const struct passage *at, bool stores, unsigned char *pixels)
{
    struct passage other;
    TRY(new_counterpart(at, &other));
    TRY(by_host(&other, true, pixels));
    const struct passage *from = stores ? &other : at;
    const struct passage *to = stores ? at : &other;
    TRY(clEnqueueCopyImage(at->env.queue, from->of.image, to->of.image, from->origin, to->origin, at->region, 0, NULL,
                           NULL));
    if (!stores)
        TRY(by_host(&other, false, pixels));
    return outcome_of(clReleaseMemObject(other.of.image));
}

static struct test_outcome by_mapping(const struct passage *at, bool stores, unsigned char *pixels)
{
    size_t row_pitch = 0;
    size_t slice_pitch = 0;
    cl_int error;
    unsigned char *mapped = clEnqueueMapImage(at->env.queue, at->of.image, CL_TRUE, stores ? CL_MAP_WRITE : CL_MAP_READ,
                                              at->origin, at->region, &row_pitch, &slice_pitch, 0, NULL, NULL, &error);
    if (error == CL_MAP_FAILURE)
        return UNPROVEN("%s", outcome_of(error).seen);
    TRY(error);
    if (!mapped)
        return WRONG("a mapping at NULL");
    if (at->of.shape.type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        row_pitch = slice_pitch;
    size_t row_size = at->region[0] * at->of.pixel_size;
    for (size_t row = 0; row < at->region[1] * at->region[2]; row++, pixels += row_size) {
        unsigned char *place = mapped + row % at->region[1] * row_pitch + row / at->region[1] * slice_pitch;
        memcpy(stores ? place : pixels, stores ? pixels : place, row_size);
    }
    return outcome_of(clEnqueueUnmapMemObject(at->env.queue, at->of.image, mapped, 0, NULL, NULL));
}

/* The first is the means by which the others are judged. */
static const struct command {
    const char *function;
    struct test_outcome (*move)(const struct passage *at, bool stores, unsigned char *pixels);
    bool stores;
} commands[] = {
    { "clEnqueueWriteImage", by_host, true },          { "clEnqueueFillImage", by_fill, true },
    { "clEnqueueCopyBufferToImage", by_buffer, true }, { "clEnqueueCopyImageToBuffer", by_buffer, false },
    { "clEnqueueCopyImage", by_image, true },          { "clEnqueueCopyImage", by_image, false },
    { "clEnqueueMapImage", by_mapping, true },         { "clEnqueueMapImage", by_mapping, false },
};

static struct test_outcome pass_pixels(const struct command *command, const struct passage *at)
{
    static cl_uint seed; /* new each time, so that nothing left from before can pass */
    unsigned char *sent = at->sent;
    fill_pattern(sent, at->size, ++seed);
    TRY((command->stores ? command->move : by_host)(at, true, sent));
    for (size_t i = 0; i < at->size; i++)
        at->received[i] = (unsigned char)~sent[i];
    TRY((command->stores ? by_host : command->move)(at, false, at->received));
    if (memcmp(sent, at->received, at->size) != 0)
        return WRONG("other data in %s", at->size > at->of.pixel_size ? "the whole image" : "the last pixel");
    return OUTCOME_OK;
}

static struct passage last_pixel_of(struct passage passage)
{
    passage.size = passage.of.pixel_size;
    for (size_t i = 0; i < AXES; i++) {
        passage.origin[i] = passage.of.shape.extent[i] - 1;
        passage.region[i] = 1;
    }
    return passage;
}

/* `whole` is a passage of all the pixels that there is room for. */
static struct test_outcome reach_small_end(const struct command *command, const struct passage *whole)
{
    struct passage last = last_pixel_of(*whole);
    struct passage tiny;
    TRY(new_counterpart(&last, &tiny));
    tiny = last_pixel_of(tiny);
    TRY(pass_pixels(command, &tiny));
    return outcome_of(clReleaseMemObject(tiny.of.image));
}

/* What fails in any image is the finding of the tests in transfers/, and none for each limit. So is a crash, which
   has their subject. */
static bool works_in_small_image(const struct command *command, const struct passage *whole)
{
    cl_mem_object_type type = whole->of.shape.type;
    const char *subject = text("%s:%s", command->function, image_type_name(type));
    if (!step_begin(subject, "a pixel of a small image"))
        return false;
    struct test_outcome outcome = reach_small_end(command, whole);
    step_end();
    if (outcome.seen)
        log_info("%s is not tried at a limit, since it fails in a small image: %s", subject, outcome.seen);
    return !outcome.seen;
}

static struct test_outcome reach_far_end(const struct command *command, const struct passage *whole)
{
    struct passage last = last_pixel_of(*whole);
    TRY(pass_pixels(command, &last));
    return whole->of.is_thin ? pass_pixels(command, whole) : OUTCOME_OK;
}

void check_image_commands(struct test_env env, const struct rule *rule, const char *subject, const char *name,
                          struct large_image image)
{
    const size_t *extent = image.shape.extent;
    struct passage whole = { env, image, .region = { extent[0], extent[1], extent[2] } };
    whole.size = image.pixel_size * (image.is_thin ? extent[0] * extent[1] * extent[2] : 1);
    whole.sent = scratch(whole.size);
    whole.received = scratch(whole.size);
    for (const struct command *command = commands; command < commands + ARRAY_COUNT(commands); command++) {
        if (command->move == by_fill && device_version(env.device) < OPENCL_VERSION(1, 2))
            continue;
        /* A copy needs a second image, and a mapping may need a copy of the first. */
        bool needs_more = command->move == by_mapping || (command->move == by_image && image.is_thin);
        const char *step = text("pixels moved %s %s", command->stores ? "into" : "out of", name);
        bool works = works_in_small_image(command, &whole) &&
                     check_outcome_by(rule, text("%s:%s", subject, command->function), step,
                                      if_large(env, needs_more ? tiled_size(image.shape, image.pixel_size) : 0,
                                               reach_far_end(command, &whole)));
        if (!works && command == commands)
            return;
    }
}

cl_ulong tiled_size(struct image_shape shape, size_t pixel_size)
{
    enum { TILE_WIDTH = 64, TILE_HEIGHT = 32 };
    return ((cl_ulong)shape.extent[0] + TILE_WIDTH) * (shape.extent[1] + TILE_HEIGHT) * shape.extent[2] * pixel_size;
}
