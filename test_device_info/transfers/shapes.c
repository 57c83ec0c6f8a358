#include "shapes.h"

static void check_patterns(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    for (size_t size = 1; size <= largest_type_size(env); size *= 2) {
        struct transfer *transfer = new_transfer(env, command, kind);
        if (!transfer)
            return;
        transfer->pattern_size = size;
        transfer->ends[TO].origin[0] = 3 * size;
        transfer->region[0] = 11 * size;
        const char *part = text("pattern_%zu", size);
        if (!check_transfer(env, transfer, part, text("11 patterns of %zu bytes", size)))
            continue;
        transfer->ends[TO].origin[0] = size;
        transfer->region[0] = size;
        check_transfer(env, transfer, part, text("one pattern of %zu bytes", size));
    }
}

static void check_mappings(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    static const cl_map_flags flags[] = { CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION };
    for (size_t i = 0; i < ARRAY_COUNT(flags) - !HAS_VERSION(env, 1, 2); i++) {
        struct transfer *transfer = new_transfer(env, command, kind);
        if (!transfer)
            return;
        transfer->map_flags = flags[i];
        check_transfer(env, transfer, bits_text("cl_map_flags", flags[i]), NULL);
    }
    struct transfer *pitched =
        kind.class == IMAGE && !kind.flags && image_axes(kind.type) < 3 ? new_transfer(env, command, kind) : NULL;
    if (pitched) {
        pitched->checks_unused_pitches = true;
        check_transfer(env, pitched, "pitches", "a row pitch, and a slice pitch of 0 where there are no slices");
    }
    /* Without a code, a legal failure to map could not be told from a wrong one. */
    bool can_always_map = kind.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR);
    struct transfer *transfer = kind.class == SVM ? NULL : new_transfer(env, command, kind);
    if (transfer && (can_always_map || (kind.class == IMAGE && !has_slice_pitch(kind.type)))) {
        transfer->null_error_code = can_always_map;
        transfer->null_slice_pitch = !has_slice_pitch(kind.type);
        check_transfer(env, transfer, "null_pointers", "NULL for each optional pointer");
    }
}

static void shrink_to_one_element(struct transfer *transfer)
{
    transfer->region[0] = transfer->pattern_size ? transfer->pattern_size : 1;
    transfer->region[1] = transfer->region[2] = 1;
    transfer->blocking = false;
}

/* Drivers pass the command for one kind of object on to that for another, and take short cuts for blocking calls. */
static struct test_outcome has_own_event(struct test_env env, struct transfer *transfer)
{
    struct work work = work_of(env, transfer);
    cl_event event = NULL;
    cl_command_type type = 0;
    TRY(enqueue_transfer(&work, &event));
    if (transfer->mapping.address)
        TRY(enqueue_unmap(&work, NULL));
    TRY(clFinish(env.queue));
    if (!event)
        return WRONG("CL_SUCCESS, but no event was stored");
    TRY(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    return type == transfer->command->type ? OUTCOME_OK : WRONG("%s", token_text("cl_command_type", type));
}

bool check_usual_shapes(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    static const struct {
        const char *part;
        const char *detail;
        void (*reshape)(struct transfer *transfer);
    } shapes[] = {
        { "far_end", "the last elements", move_to_far_end },
        { "whole", "every element", cover_store },
        { "one_element", "one element, without blocking", shrink_to_one_element },
    };
    if (!check_transfer(env, new_transfer(env, command, kind), NULL, NULL))
        return false;
    for (size_t i = 0; i < ARRAY_COUNT(shapes); i++) {
        struct transfer *transfer = new_transfer(env, command, kind);
        if (transfer)
            shapes[i].reshape(transfer);
        check_transfer(env, transfer, shapes[i].part, shapes[i].detail);
    }
    struct transfer *watched = new_transfer(env, command, kind);
    if (watched)
        check_outcome_by(command->works, transfer_subject(watched, "event"),
                         text("an event of its own type, for %s", transfer_text(watched)),
                         excuse_map_failure(watched, has_own_event(env, watched)));
    if (is_mapping(command))
        check_mappings(env, command, kind);
    else if (is_fill(command) && kind.class != IMAGE)
        check_patterns(env, command, kind);
    return true;
}
