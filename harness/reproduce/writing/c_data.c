#include "c_data.h"

#include "values.h"

#include <string.h>

enum {
    SHORTEST_RUN = 24,
    SHORTEST_GAP = 16, /* of bytes that are right already, for two stores in place of one */
    LONGEST_PERIOD = 128,
    LONGEST_LITERAL = 20,
    MOST_STORES = 8,
    MOST_PLACES = 1 << 21,
    WORDS_IN_A_LINE = 9,
};

/* Eight bytes that fill_pattern() gave, and where. */
struct pattern_place {
    uint64_t start;
    cl_uint seed;
    cl_uint skip;
};

struct store {
    enum { LITERAL, SAME, COUNTING, PATTERN, REPEAT } kind;
    size_t at;
    size_t size;
    size_t period;
    struct pattern_place place;
};
typedef ARRAY_OF(struct store) store_list;

/* As in the test library, and in the reproducer. */
static unsigned char *new_pattern_bytes(cl_uint seed, size_t skip, size_t size)
{
    unsigned char *bytes = allocate(size + 1);
    cl_uint state = seed * 2654435761U + 1;
    for (size_t i = 0; i < skip + size; i++)
        bytes[i < skip ? 0 : i - skip] = (unsigned char)((state = state * 1664525U + 1013904223U) >> 24);
    return bytes;
}

static int compare_places(const void *left, const void *right)
{
    uint64_t one = ((const struct pattern_place *)left)->start;
    uint64_t other = ((const struct pattern_place *)right)->start;
    return (one > other) - (one < other);
}

/* The latest patterns first, and only the start of a long one. */
static void index_patterns(struct c_program *program)
{
    enum { LONGEST = 1 << 16 };
    const note_list *notes = &program->symptoms->recording->notes;
    ARRAY_OF(struct pattern_place) places = { 0 };
    struct string_map indexed = { 0 };
    for (size_t i = notes->count; i-- > 0 && places.count < MOST_PLACES;) {
        const struct note *note = &notes->items[i];
        if (note->kind != NOTE_PATTERN || note->size < SHORTEST_RUN)
            continue;
        size_t size = note->size < LONGEST ? (size_t)note->size : LONGEST;
        size_t *done = &string_map_add(&indexed, c_number(program, (cl_uint)note->number), 0)->value;
        unsigned char *bytes =
            *done + sizeof(uint64_t) <= size ? new_pattern_bytes((cl_uint)note->number, 0, size) : NULL;
        for (; *done + sizeof(uint64_t) <= size; ++*done)
            array_push(places, (struct pattern_place){ value_number(bytes + *done, sizeof(uint64_t)),
                                                       (cl_uint)note->number, (cl_uint)*done });
        free(bytes);
    }
    string_map_free(&indexed);
    array_push(places, (struct pattern_place){ 0 });
    qsort(places.items, places.count, sizeof *places.items, compare_places);
    program->patterns = places.items;
    program->pattern_count = places.count;
}

void c_forget_patterns(struct c_program *program)
{
    free(program->patterns);
}

static size_t equal_from(const unsigned char *left, const unsigned char *right, size_t size)
{
    size_t length = 0;
    while (length < size && left[length] == right[length])
        length++;
    return length;
}

static size_t pattern_from(struct c_program *program, const unsigned char *bytes, size_t size,
                           struct pattern_place *place)
{
    if (size < SHORTEST_RUN)
        return 0;
    if (!program->patterns)
        index_patterns(program);
    place->start = value_number(bytes, sizeof(uint64_t));
    const struct pattern_place *found =
        place->start ? bsearch(place, program->patterns, program->pattern_count, sizeof *place, compare_places) : NULL;
    if (!found)
        return 0;
    *place = *found;
    unsigned char *pattern = new_pattern_bytes(place->seed, place->skip, size);
    size_t length = equal_from(bytes, pattern, size);
    free(pattern);
    return length;
}

static cl_uint word_at(const unsigned char *bytes, size_t index)
{
    return (cl_uint)value_number(bytes + index * sizeof(cl_uint), sizeof(cl_uint));
}

static size_t counting_words_from(const unsigned char *bytes, size_t size)
{
    size_t count = 2;
    while ((count + 1) * sizeof(cl_uint) <= size &&
           word_at(bytes, count) - word_at(bytes, count - 1) == word_at(bytes, 1) - word_at(bytes, 0))
        count++;
    return count * sizeof(cl_uint) <= size ? count * sizeof(cl_uint) : 0;
}

/* Its size is 0 if no statement can store these bytes in short. */
static struct store run_from(struct c_program *program, const unsigned char *all, size_t at, size_t end)
{
    const unsigned char *bytes = all + at;
    size_t size = end - at;
    struct store run = { SAME, at, 1 + equal_from(bytes, bytes + 1, size - 1), 1, { 0 } };
    if (run.size >= SHORTEST_RUN || (run.size == size && size > sizeof(cl_ulong)))
        return run;
    run.kind = PATTERN;
    run.size = pattern_from(program, bytes, size, &run.place);
    for (size_t period = 2; period <= LONGEST_PERIOD && 2 * period <= size; period *= 2) {
        size_t length = period + equal_from(bytes, bytes + period, size - period);
        if (length >= 2 * period && length >= period + SHORTEST_RUN && length > run.size)
            return (struct store){ REPEAT, at, length, period, { 0 } };
    }
    if (run.size < SHORTEST_RUN && at % sizeof(cl_uint) == 0)
        run = (struct store){ COUNTING, at, counting_words_from(bytes, size), 0, { 0 } };
    run.size = run.size < SHORTEST_RUN ? 0 : run.size;
    return run;
}

static void plan_range(struct c_program *program, store_list *stores, const unsigned char *bytes, size_t at, size_t end)
{
    size_t done = at;
    while (at < end) {
        struct store run = run_from(program, bytes, at, end);
        if (run.size && done < at)
            array_push(*stores, (struct store){ .kind = LITERAL, .at = done, .size = at - done });
        if (run.size)
            array_push(*stores, run);
        at += run.size ? run.size : 1;
        done = run.size ? at : done;
    }
    if (done < end)
        array_push(*stores, (struct store){ .kind = LITERAL, .at = done, .size = end - done });
}

/* Test data is mostly a pattern with a part that a command has changed. */
static store_list plan(struct c_program *program, const unsigned char *bytes, size_t size, bool holds_zeros)
{
    store_list stores = { 0 };
    struct store first = { .kind = PATTERN, .size = size };
    bool has_pattern = pattern_from(program, bytes, size, &first.place) >= SHORTEST_RUN;
    if (has_pattern)
        array_push(stores, first);
    if (!has_pattern && !holds_zeros) {
        plan_range(program, &stores, bytes, 0, size);
        return stores;
    }
    unsigned char *before =
        has_pattern ? new_pattern_bytes(first.place.seed, first.place.skip, size) : allocate(size + 1);
    for (size_t at = 0, end; (at += equal_from(bytes + at, before + at, size - at)) < size; at = end) {
        at -= at % sizeof(cl_uint) * !has_pattern;
        size_t gap = 0;
        for (end = at; end < size && gap < SHORTEST_GAP; end++)
            gap = bytes[end] == before[end] ? gap + 1 : 0;
        end -= gap;
        while (!has_pattern && end < size && end % sizeof(cl_uint))
            end++;
        plan_range(program, &stores, bytes, at, end);
    }
    free(before);
    return stores;
}

bool c_fill_is_short(struct c_program *program, const unsigned char *bytes, size_t size)
{
    store_list stores = plan(program, bytes, size, true);
    size_t literal = 0;
    FOR_EACH (const struct store, store, stores)
        literal += store->kind == LITERAL ? store->size : 0;
    bool is_short = stores.count <= MOST_STORES && literal <= LONGEST_PERIOD;
    array_free(stores);
    return is_short;
}

/* Long data stands behind main(), out of the reader's way. */
static const char *data_of(struct c_program *program, const unsigned char *bytes, size_t size)
{
    struct buffer text = { 0 };
    if (size <= LONGEST_LITERAL) {
        for (size_t i = 0; i < size; i++)
            buffer_printf(&text, "\\x%02x", bytes[i]);
        return c_string(program, "\"%s\"", c_keep(program, &text));
    }
    const char *name = c_new_name(program, "data");
    size_t count = (size + sizeof(cl_uint) - 1) / sizeof(cl_uint);
    buffer_printf(&program->top, "static const cl_uint %s[%zu]; /* at the end */\n\n", name, count);
    buffer_printf(&program->bottom, "\nstatic const cl_uint %s[%zu] = {", name, count);
    for (size_t i = 0, column = WIDTH; i < count; i++) {
        cl_uint word = 0;
        memcpy(&word, bytes + i * sizeof word, size - i * sizeof word < sizeof word ? size % sizeof word : sizeof word);
        const char *number = c_string(program, word < 1000 ? " %u," : " 0x%x,", (unsigned)word);
        bool breaks = column + strlen(number) > WIDTH;
        buffer_printf(&program->bottom, "%s%s", breaks ? "\n   " : "", number);
        column = (breaks ? strlen("   ") : column) + strlen(number);
    }
    buffer_add_string(&program->bottom, "\n};\n");
    return name;
}

static void write_store(struct c_program *program, const char *pointer, const unsigned char *all, struct store store)
{
    const unsigned char *bytes = all + store.at;
    const char *place = store.at ? c_string(program, "%s + %zu", pointer, store.at) : pointer;
    if (store.kind == SAME)
        c_line(program, "memset(%s, 0x%02x, %zu);", place, bytes[0], store.size);
    else if (store.kind == PATTERN)
        c_line(program, "fill_pattern(%s, %zu, %u, %u);", place, store.size, (unsigned)store.place.seed,
               (unsigned)store.place.skip);
    else if (store.kind == COUNTING)
        c_line(program, "fill_words(%s, %zu, 0x%x, 0x%x);", place, store.size / sizeof(cl_uint),
               (unsigned)word_at(bytes, 0), (unsigned)(word_at(bytes, 1) - word_at(bytes, 0)));
    else if (store.kind == REPEAT)
        c_line(program, "repeat(%s, %zu, %s, %zu);", place, store.size, data_of(program, bytes, store.period),
               store.period);
    else if (store.size == sizeof(cl_uint))
        c_line(program, "memcpy(%s, &(cl_uint){ %s }, 4);", place, c_number(program, word_at(bytes, 0)));
    else
        c_line(program, "memcpy(%s, %s, %zu);", place, data_of(program, bytes, store.size), store.size);
}

void c_fill(struct c_program *program, const char *pointer, const unsigned char *bytes, size_t size, bool holds_zeros)
{
    enum { BYTES_IN_A_LINE = WORDS_IN_A_LINE * sizeof(cl_uint) };
    store_list stores = plan(program, bytes, size, holds_zeros);
    if (stores.count > MOST_STORES && stores.count > size / BYTES_IN_A_LINE / 2) {
        stores.count = 1;
        stores.items[0] = (struct store){ .kind = LITERAL, .size = size };
    }
    FOR_EACH (const struct store, store, stores)
        write_store(program, pointer, bytes, *store);
    array_free(stores);
}
