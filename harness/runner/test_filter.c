#include "test_filter.h"

#include "catalog.h"
#include "matching.h"
#include "text_file.h"

#include <string.h>

enum { LARGEST_TEST_LIST = 1 << 20 };

struct matches {
    size_t all;
    size_t quick;
};

/* Sets the mark of each test that the glob matches. `marks` runs parallel to the catalogue. */
static struct matches mark_tests(const char *glob, bool *marks, bool mark)
{
    size_t count;
    const struct test *const *tests = catalog_tests(&count);
    struct matches matches = { 0 };
    for (size_t i = 0; i < count; i++) {
        if (!test_name_matches(glob, tests[i]->name))
            continue;
        marks[i] = mark;
        matches.all++;
        matches.quick += test_is_quick(tests[i]);
    }
    return matches;
}

static char *no_match(const char *where, const char *glob)
{
    char *nearest = catalog_nearest_test(glob);
    char *message = format_string("%sno test matches '%.200s'.%s%s%s `clconform --list` prints the names", where, glob,
                                  nearest ? " Did you mean '" : "", nearest ? nearest : "", nearest ? "'?" : "");
    free(nearest);
    return message;
}

/* Each of these gives NULL, or a message. */

static char *mark_typed_glob(const char *glob, bool quick, bool *marks)
{
    struct matches matches = mark_tests(glob, marks, true);
    if (!matches.all)
        return no_match("", glob);
    if (quick && !matches.quick)
        return format_string("--quick leaves out every test that matches '%s'. Drop --quick to run them", glob);
    return NULL;
}

static char *mark_listed_globs(const char *path, char *text, bool *marks)
{
    bool any = false;
    size_t number = 1;
    for (char *line = next_line(&text); line; line = next_line(&text), number++) {
        line[strcspn(line, "#")] = '\0';
        line = trim(line);
        any |= *line != '\0';
        if (!*line || mark_tests(line, marks, true).all)
            continue;
        if (*line == '{' || strpbrk(line, " \t,;"))
            return format_string("%s:%zu: '%.200s' is not a test. A list has one name or glob a line", path, number,
                                 line);
        char *where = format_string("%s:%zu: ", path, number);
        char *message = no_match(where, line);
        free(where);
        return message;
    }
    return any ? NULL : format_string("%s names no test. `clconform --list` prints a list to begin with", path);
}

static char *mark_list(const char *path, bool *marks)
{
    struct buffer text = { 0 };
    char *error = NULL;
    if (text_file_read(path, LARGEST_TEST_LIST, &text, &error))
        error = mark_listed_globs(path, text.data, marks);
    buffer_free(&text);
    return error;
}

bool select_tests(const struct test_filter *filter, test_list *tests, char **error)
{
    size_t count;
    const struct test *const *all = catalog_tests(&count);
    bool *marks = allocate(count * sizeof *marks);
    *error = NULL;
    if (!filter->globs.count && !filter->list_paths.count)
        mark_tests("all", marks, true);
    for (size_t i = 0; i < filter->globs.count && !*error; i++)
        *error = mark_typed_glob(filter->globs.items[i], filter->quick, marks);
    for (size_t i = 0; i < filter->list_paths.count && !*error; i++)
        *error = mark_list(filter->list_paths.items[i], marks);
    /* A mistyped exclusion would run the very test that is known to hang the machine. */
    for (size_t i = 0; i < filter->excluded.count && !*error; i++)
        if (!mark_tests(filter->excluded.items[i], marks, false).all)
            *error = no_match("--exclude: ", filter->excluded.items[i]);

    bool any_marked = false;
    for (size_t i = 0; i < count && !*error; i++) {
        any_marked |= marks[i];
        if (marks[i] && (!filter->quick || test_is_quick(all[i])))
            array_push(*tests, all[i]);
    }
    if (!*error && !tests->count)
        *error = format_string("%s leaves no test to run", any_marked ? "--quick" : "--exclude");
    free(marks);
    return !*error;
}

static size_t weight(const struct test *test)
{
    return (size_t)test->cost + test->alone;
}

static int compare_by_weight(const void *left_test, const void *right_test)
{
    const struct test *left = *(const struct test *const *)left_test;
    const struct test *right = *(const struct test *const *)right_test;
    if (weight(left) != weight(right))
        return weight(left) > weight(right) ? -1 : 1;
    return strcmp(left->name, right->name);
}

static int compare_by_name(const void *left_test, const void *right_test)
{
    return strcmp((*(const struct test *const *)left_test)->name, (*(const struct test *const *)right_test)->name);
}

struct load {
    size_t weight;
    size_t count;
};

/* The dear tests even out the time, and the cheap ones then even out the count. */
static bool has_more_room(struct load left, struct load right, const struct test *test)
{
    if (weight(test) && left.weight != right.weight)
        return left.weight < right.weight;
    return left.count < right.count;
}

void keep_shard(test_list *tests, struct shard shard)
{
    if (!shard.count || !tests->count)
        return;
    size_t used = shard.count < tests->count ? shard.count : tests->count;
    struct load *loads = allocate(used * sizeof *loads);
    qsort((void *)tests->items, tests->count, sizeof(void *), compare_by_weight);

    size_t kept = 0;
    for (size_t i = 0; i < tests->count; i++) {
        const struct test *test = tests->items[i];
        size_t chosen = 0;
        for (size_t other = 1; other < used; other++)
            if (has_more_room(loads[other], loads[chosen], test))
                chosen = other;
        loads[chosen].weight += weight(test);
        loads[chosen].count++;
        if (chosen + 1 == shard.index)
            tests->items[kept++] = test;
    }
    tests->count = kept;
    qsort((void *)tests->items, tests->count, sizeof(void *), compare_by_name);
    free(loads);
}
