/* Intel's block reads and writes of sub-groups, which only a whole sub-group may call.

   Each round has an area of memory, or rows of an image, in which each sub-group has its part. */
#include "groups.h"

#include <string.h>

/* An item's share of an area holds its widest value, and what it takes to align a part of only one item. */
enum { ALIGNMENT = 16, SHARE = sizeof(cl_ulong8) + ALIGNMENT };
enum { ROWS_PER_ROUND = 17, FIRST_BYTE = 8, FIRST_ROW = 1 };

struct block {
    struct operand *values;
    struct operand *memory; /* the areas, or the image's bytes */
    cl_mem image;
    size_t row_size; /* of the image */
    size_t round_size;
    bool writes;
    bool is_local;
};

size_t block_shared_words(size_t work_items)
{
    return work_items * SHARE / sizeof(cl_uint);
}

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* A read of global memory needs only the alignment of a word, so every other round has no more. */
static size_t misalignment(const struct block *block)
{
    size_t size = block->values->type.size;
    return block->writes || block->is_local ? 0 : size > sizeof(cl_uint) ? size : sizeof(cl_uint);
}

/* Where a component of a lane lies, in components from the start. The kernel's text is in call_on_*(). */
static size_t index_of(const struct block *block, const struct group *group, unsigned lane, size_t component)
{
    struct type type = block->values->type;
    size_t row = (size_t)group->most * type.size;
    size_t byte = group->round * block->round_size + (size_t)lane * type.size;
    if (block->image)
        byte += (FIRST_ROW + component) * block->row_size + FIRST_BYTE + group->id * aligned(row);
    else
        byte += group->id * aligned(row * type.width) + component * row + group->round % 2 * misalignment(block);
    return byte / type.size;
}

static struct test_outcome judge_group(const struct call *call, const struct group *group)
{
    const struct block *block = call->model;
    if (group->size != group->most)
        return (struct test_outcome){ .kind = OUTCOME_SKIPPED };
    for (unsigned lane = 0; lane < group->size; lane++) {
        for (size_t component = 0; component < block->values->type.width; component++) {
            size_t index = index_of(block, group, lane, component);
            size_t item = group->items[lane];
            cl_ulong expected =
                block->writes ? input_at(block->values, item, component) : input_at(block->memory, 0, index);
            cl_ulong seen =
                block->writes ? output_at(block->memory, 0, index) : output_at(block->values, item, component);
            struct type type = block->values->type;
            if (seen != expected) {
                note_wrong_output(block->writes ? block->memory : block->values, block->writes ? 0 : item,
                                  block->writes ? index : component, expected);
                return in_lane(WRONG("%s, not %s in component %zu", component_text(type, seen),
                                     component_text(type, expected), component),
                               group, lane);
            }
            if (block->writes)
                put_input(block->memory, 0, index, expected);
        }
    }
    return OUTCOME_OK;
}

static cl_int move_image(struct test_env env, const struct block *block, bool to_device)
{
    const size_t origin[3] = { 0 };
    const size_t region[] = { block->row_size / PLAIN_PIXEL_SIZE, ROUNDS * ROWS_PER_ROUND, 1 };
    if (to_device)
        return clEnqueueWriteImage(env.queue, block->image, CL_TRUE, origin, region, 0, 0, block->memory->before, 0,
                                   NULL, NULL);
    return clEnqueueReadImage(env.queue, block->image, CL_TRUE, origin, region, 0, 0, block->memory->after, 0, NULL,
                              NULL);
}

static struct test_outcome judge(struct test_env env, const struct line *line)
{
    const struct call *call = call_after_run(line);
    const struct block *block = call->model;
    if (block->image) {
        TRY(move_image(env, block, false));
        block->memory->stored = block->memory->after;
    }
    TRY(judge_each_group(call, judge_group));
    return same_bytes(block->memory->before, block->memory->after, ROUNDS * block->round_size, "beside the blocks");
}

static const char *call_with(const struct call *call, const struct block *block, const char *place)
{
    return text("if (size == most) %s",
                call_statement(call, block->writes ? text("%s, %s", place, operand_element(block->values)) : place));
}

static const char *call_on_memory(const struct call *call, const struct block *block)
{
    struct type type = block->values->type;
    const char *area = text("(%s + get_group_id(0) * %zu)", operand_array(block->memory, "uchar"), block->round_size);
    const char *statement =
        call_with(call, block,
                  text("(%s)(%s + group * ((most * %zu + 15) / 16 * 16) + get_group_id(0) %% 2 * %zu)",
                       call->signature.parameters[0], block->is_local ? "(local uchar *)shared" : area,
                       c_type_size(type), misalignment(block)));
    if (!block->is_local)
        return statement;
    const char *each = text("for (uint i = get_local_id(0); i < %zu; i += get_local_size(0))", block->round_size);
    return text(
        "%s ((local uchar *)shared)[i] = %s[i];\nbarrier(CLK_LOCAL_MEM_FENCE);\n%s\nbarrier(CLK_LOCAL_MEM_FENCE);\n"
        "%s %s[i] = ((local uchar *)shared)[i];\nbarrier(CLK_LOCAL_MEM_FENCE);",
        each, area, statement, each, area);
}

static const char *call_on_image(const struct call *call, const struct block *block, const char *name)
{
    return call_with(
        call, block,
        text("%s, (int2)((int)(%d + group * ((most * %u + 15) / 16 * 16)), (int)(%d + get_group_id(0) * %d))", name,
             FIRST_BYTE, block->values->type.size, FIRST_ROW, ROWS_PER_ROUND));
}

static struct test_outcome make_image(struct test_env env, struct block *block, struct type scalar, size_t work_items,
                                      bool big_endian)
{
    block->row_size = aligned(FIRST_BYTE + work_items * ALIGNMENT + 1);
    block->round_size = ROWS_PER_ROUND * block->row_size;
    size_t size = ROUNDS * block->round_size;
    block->memory = scratch(sizeof *block->memory);
    *block->memory = (struct operand){
        .type = scalar, .big_endian = big_endian, .before = new_pattern(size, 0), .after = scratch(size)
    };
    struct image_shape shape = { .type = CL_MEM_OBJECT_IMAGE2D,
                                 .extent = { block->row_size / PLAIN_PIXEL_SIZE, ROUNDS * ROWS_PER_ROUND, 1 } };
    TRY(create_image(env, block->writes ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY, PLAIN_FORMAT, shape, &block->image));
    return outcome_of(move_image(env, block, true));
}

void prepare_block(struct line *line, struct test_env env, const struct probe_batch *batch)
{
    struct call *call = new_group_call(line, env.device, batch);
    struct block *block = scratch(sizeof *block);
    const struct signature *signature = &call->signature;
    call->model = block;
    block->writes = strcmp(signature->result, "void") == 0;
    block->is_local = strstr(signature->parameters[0], "local") != NULL;
    block->values = add_operand(
        call, c_type_named(block->writes ? signature->parameters[signature->count - 1] : signature->result), 0);
    call->result = block->writes ? NULL : block->values;
    struct type scalar = c_type_named(block->values->type.scalar);

    if (!strstr(signature->parameters[0], "image")) {
        size_t share = aligned(c_type_size(block->values->type)) + ALIGNMENT;
        block->memory = add_operand(call, scalar, share);
        block->round_size = batch->work_items * share;
        finish_group_call(line, call_on_memory(call, block), judge);
        return;
    }
    struct test_outcome made = make_image(env, block, scalar, batch->work_items, call->big_endian);
    const char *name = text("image_%zu", line->order);
    line->probe.image_parameter = text("%s %s", signature->parameters[0], name);
    line->probe.image = block->image;
    finish_group_call(line, call_on_image(call, block, name), judge);
    line_is_ready(line, made);
}
