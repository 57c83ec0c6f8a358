#include "stores.h"

#include <string.h>

#define HOST_CANNOT_READ (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)

/* Room around host memory, where a driver that accepts a bad region does no harm. */
enum { MARGIN = 4 * sizeof(cl_long16) };

static const size_t first_pixel[3] = { 0, 0, 0 };

void copy_box(unsigned char *to, struct strides to_strides, const unsigned char *from, struct strides from_strides,
              const size_t box[3])
{
    for (size_t z = 0; z < box[2]; z++) {
        for (size_t y = 0; y < box[1]; y++)
            memcpy(to + z * to_strides.slice + y * to_strides.row, from + z * from_strides.slice + y * from_strides.row,
                   box[0]);
    }
}

struct test_outcome same_box(const unsigned char *expected, struct strides expected_strides, const unsigned char *seen,
                             struct strides seen_strides, const size_t box[3], const char *what)
{
    for (size_t z = 0; z < box[2]; z++) {
        for (size_t y = 0; y < box[1]; y++) {
            const unsigned char *right = expected + z * expected_strides.slice + y * expected_strides.row;
            const unsigned char *row = seen + z * seen_strides.slice + y * seen_strides.row;
            for (size_t x = 0; x < box[0]; x++) {
                if (row[x] != right[x])
                    return WRONG_BYTES(row, right, box[0], "%s: byte %zu%s is wrong", what, x,
                                       box[1] * box[2] > 1 ? text(" of row %zu in slice %zu", y, z) : "");
            }
        }
    }
    return OUTCOME_OK;
}

struct store_kind image_kind(cl_mem_object_type type)
{
    return (struct store_kind){ IMAGE, image_type_name(type), .type = type,
                                .in_buffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER };
}

static cl_image_format format_of(struct store_kind kind)
{
    return kind.format.image_channel_order ? kind.format : PLAIN_FORMAT;
}

static bool has_svm_kind(struct test_env env, struct store_kind kind)
{
    enum memory_kind claim =
        kind.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ? MEMORY_SVM_FINE_BUFFER : MEMORY_SVM_COARSE_MAPPED;
    return HAS_VERSION(env, 2, 0) &&
           memory_kind_is_claimed(env.device, kind.from_system ? MEMORY_SVM_FINE_SYSTEM : claim);
}

bool has_store_kind(struct test_env env, struct store_kind kind)
{
    if (kind.class == SVM)
        return has_svm_kind(env, kind);
    if (kind.class != IMAGE)
        return knows_flags(env, kind.flags) && (!kind.in_buffer || HAS_VERSION(env, 1, 1));
    return has_images(env) && has_image_type(env, kind.type) && knows_flags(env, kind.flags) &&
           lists_format(env, CL_MEM_READ_ONLY, kind.type, format_of(kind)) &&
           (!kind.in_buffer || kind.type != CL_MEM_OBJECT_IMAGE2D || pitch_in_buffer(env, 1));
}

const char *store_text(struct store_kind kind)
{
    const char *flags =
        kind.flags ? text(" with %s", bits_text(kind.class == SVM ? "cl_svm_mem_flags" : "cl_mem_flags", kind.flags))
                   : "";
    if (kind.class == HOST_MEMORY)
        return "host memory";
    if (kind.class == SVM)
        return kind.from_system ? "system SVM" : text("SVM%s", flags);
    if (kind.class == BUFFER)
        return text("%sa buffer%s%s", kind.in_buffer ? "a sub-buffer of " : "", flags,
                    kind.unaligned ? ", unaligned" : "");
    return text("an %s%s%s%s%s", image_type_name(kind.type),
                kind.format.image_channel_order ? text(" of %s", format_text(kind.format)) : "",
                kind.in_sub_buffer ? " in a sub-buffer"
                : kind.in_buffer   ? " in a buffer"
                                   : "",
                flags, kind.padded ? ", padded" : "");
}

/* Each pattern differs from the others. */
static cl_uint next_seed(void)
{
    static cl_uint count;
    return ++count;
}

static cl_mem_flags creation_flags(struct store_kind kind)
{
    return kind.flags & CL_MEM_USE_HOST_PTR ? kind.flags : kind.flags | CL_MEM_COPY_HOST_PTR;
}

/* Memory that was copied is the application's again. */
static void keep_or_clear(struct store *store, unsigned char *host, size_t size)
{
    if (store->kind.flags & CL_MEM_USE_HOST_PTR)
        store->address = host;
    else
        memset(host, 0, size);
}

static unsigned char *host_copy(const unsigned char *contents, size_t size, size_t alignment, size_t shift)
{
    unsigned char *start = aligned_scratch(alignment + size + MARGIN, alignment);
    return memcpy(start + alignment + shift, contents, size);
}

static struct test_outcome create_buffer(struct test_env env, struct store *store, const unsigned char *contents,
                                         size_t size, cl_mem *buffer)
{
    size_t alignment = store->kind.class == IMAGE ? image_buffer_alignment(env) : MARGIN;
    unsigned char *host = host_copy(contents, size, alignment, store->kind.unaligned ? sizeof(cl_uint) : 0);
    cl_int error;
    TRY(CREATED(*buffer, clCreateBuffer(env.context, creation_flags(store->kind), size, host, &error), error));
    keep_or_clear(store, host, size);
    return OUTCOME_OK;
}

/* The parent reaches past the store, and begins before it if there is a sub-buffer between them. */
static struct test_outcome create_parent(struct test_env env, struct store *store, bool with_sub_buffer, cl_mem *holder)
{
    size_t alignment = store->kind.class == IMAGE ? image_buffer_alignment(env) : sub_buffer_alignment(env);
    cl_buffer_region region = { with_sub_buffer ? alignment : 0, store->size };
    store->parent_size = 3 * alignment + 2 * store->size;
    store->parent_expected = new_pattern(store->parent_size, next_seed());
    store->expected = store->parent_expected + region.origin;
    TRY(create_buffer(env, store, store->parent_expected, store->parent_size, &store->parent));
    if (store->address)
        store->address += region.origin;
    *holder = store->parent;
    cl_mem_flags flags = HAS_VERSION(env, 1, 2) ? 0 : CL_MEM_READ_WRITE;
    return with_sub_buffer ? new_sub_buffer(store->parent, flags, region, holder) : OUTCOME_OK;
}

static struct test_outcome create_image_store(struct test_env env, struct store *store)
{
    struct store_kind kind = store->kind;
    struct image_request request = small_image_request(env, kind.type);
    request.format = format_of(kind);
    memcpy(store->extent, small_image_shape(kind.type).extent, sizeof store->extent);
    store->pixel_size = format_pixel_size(request.format);
    if (kind.in_buffer) {
        if (kind.type == CL_MEM_OBJECT_IMAGE2D)
            request.description.image_row_pitch = pitch_in_buffer(env, store->extent[0] * store->pixel_size);
        store->strides = strides_of_request(&request);
        store->size = store->strides.row * store->extent[1];
        TRY(create_parent(env, store, kind.in_sub_buffer, &request.description.buffer));
        return new_image(&request, &store->object);
    }
    request.flags |= creation_flags(kind);
    store->size = give_host_memory(&request, kind.padded);
    store->strides = strides_of_request(&request);
    fill_pattern(request.host, store->size, next_seed());
    store->expected = scratch_copy(request.host, store->size);
    TRY(new_image(&request, &store->object));
    keep_or_clear(store, request.host, store->size);
    return OUTCOME_OK;
}

static struct test_outcome create_store(struct test_env env, struct store *store)
{
    struct store_kind kind = store->kind;
    if (kind.class == IMAGE)
        return create_image_store(env, store);
    if (kind.in_buffer)
        return create_parent(env, store, true, &store->object);
    store->expected = new_pattern(store->size, next_seed());
    if (kind.class == BUFFER)
        return create_buffer(env, store, store->expected, store->size, &store->object);
    if (kind.class == HOST_MEMORY || kind.from_system) {
        store->address = host_copy(store->expected, store->size, MARGIN, 0);
        return OUTCOME_OK;
    }
    store->address = clSVMAlloc(env.context, kind.flags | CL_MEM_READ_WRITE, store->size, 0);
    return store->address ? rewrite_store(env, store) : WRONG("NULL from clSVMAlloc");
}

static struct test_outcome create_and_read(struct test_env env, struct store *store)
{
    TRY(create_store(env, store));
    return store_is_right(env, store, "its first contents");
}

struct store *new_store(struct test_env env, struct store_kind kind)
{
    if (!has_store_kind(env, kind))
        return NULL;
    struct store *store = scratch(sizeof *store);
    size_t size = kind.size ? kind.size : STORE_SIZE;
    *store = (struct store){ kind, .pixel_size = 1, .extent = { size, 1, 1 }, .size = size };
    if (kind.class == HOST_MEMORY)
        return create_store(env, store).kind == OUTCOME_SUCCEEDED ? store : NULL;

    const struct rule *rule = kind.class == SVM     ? &rule_svm_allocated
                              : kind.class == IMAGE ? &rule_image_created
                                                    : &rule_buffer_created;
    const char *subject = kind.name ? text("contents:%s", kind.name) : "contents";
    return check_outcome_by(rule, subject, text("%s that reads back as it was filled", store_text(kind)),
                            create_and_read(env, store))
               ? store
               : NULL;
}

struct test_outcome new_sibling(const struct store *first, size_t offset, size_t size, struct store **sibling)
{
    struct store *store = *sibling = scratch_copy(first, sizeof *first);
    store->expected += offset;
    store->size = store->extent[0] = size;
    cl_buffer_region region = { (size_t)(store->expected - store->parent_expected), size };
    return new_sub_buffer(first->parent, CL_MEM_READ_WRITE, region, &store->object);
}

static struct test_outcome read_buffer(struct test_env env, cl_mem buffer, bool readable, size_t size, void *bytes)
{
    cl_mem source = buffer;
    if (!readable) {
        TRY(new_buffer(env, size, NULL, &source));
        TRY(clEnqueueCopyBuffer(env.queue, buffer, source, 0, 0, size, 0, NULL, NULL));
    }
    return outcome_of(clEnqueueReadBuffer(env.queue, source, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
}

static struct test_outcome read_store(struct test_env env, const struct store *store, size_t size, void *bytes)
{
    bool readable = !(store->kind.flags & HOST_CANNOT_READ);
    if (store->kind.class == BUFFER)
        return read_buffer(env, store->object, readable, size, bytes);
    if (store->kind.class == SVM && !store->kind.from_system)
        return outcome_of(clEnqueueSVMMemcpy(env.queue, CL_TRUE, bytes, store->address, size, 0, NULL, NULL));
    if (store->kind.class != IMAGE) {
        memcpy(bytes, store->address, size);
        return OUTCOME_OK;
    }
    if (readable)
        return outcome_of(clEnqueueReadImage(env.queue, store->object, CL_TRUE, first_pixel, store->extent, 0, 0, bytes,
                                             0, NULL, NULL));
    cl_mem copy;
    TRY(new_buffer(env, size, NULL, &copy));
    TRY(clEnqueueCopyImageToBuffer(env.queue, store->object, copy, first_pixel, store->extent, 0, 0, NULL, NULL));
    return read_buffer(env, copy, true, size, bytes);
}

static struct test_outcome parent_is_right(struct test_env env, const struct store *store, const size_t box[3],
                                           const char *what)
{
    unsigned char *seen = scratch(store->parent_size);
    unsigned char *inside = seen + (store->expected - store->parent_expected);
    TRY(read_buffer(env, store->parent, !(store->kind.flags & HOST_CANNOT_READ), store->parent_size, seen));
    TRY(same_box(store->expected, store->strides, inside, store->strides, box,
                 text("%s, read through its parent", what)));
    /* Nothing says what becomes of the padding of its rows. */
    memcpy(inside, store->expected, store->size);
    return same_box(store->parent_expected, store->strides, seen, store->strides,
                    (const size_t[3]){ store->parent_size, 1, 1 }, text("the parent around %s", what));
}

struct test_outcome store_is_right(struct test_env env, const struct store *store, const char *what)
{
    const size_t box[3] = { store->extent[0] * store->pixel_size, store->extent[1], store->extent[2] };
    const struct strides tight = { box[0], box[0] * box[1] };
    if (store->parent && (store->kind.flags & HOST_CANNOT_READ))
        return parent_is_right(env, store, box, what);
    unsigned char *seen = scratch(tight.slice * box[2] + MARGIN);
    TRY(read_store(env, store, tight.slice * box[2], seen));
    TRY(same_box(store->expected, store->strides, seen, tight, box, what));
    return store->parent ? parent_is_right(env, store, box, what) : OUTCOME_OK;
}

struct test_outcome rewrite_store(struct test_env env, struct store *store)
{
    if (store->kind.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS))
        return OUTCOME_OK;
    const size_t box[3] = { store->extent[0] * store->pixel_size, store->extent[1], store->extent[2] };
    const struct strides tight = { box[0], box[0] * box[1] };
    size_t size = tight.slice * box[2];
    unsigned char *bytes = new_pattern(size + MARGIN, next_seed());
    copy_box(store->expected, store->strides, bytes, tight, box);
    if (store->kind.class == SVM)
        return outcome_of(clEnqueueSVMMemcpy(env.queue, CL_TRUE, store->address, bytes, size, 0, NULL, NULL));
    if (store->kind.class == BUFFER)
        TRY(clEnqueueWriteBuffer(env.queue, store->object, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
    else
        TRY(clEnqueueWriteImage(env.queue, store->object, CL_TRUE, first_pixel, store->extent, 0, 0, bytes, 0, NULL,
                                NULL));
    return outcome_of(clFinish(env.queue));
}
