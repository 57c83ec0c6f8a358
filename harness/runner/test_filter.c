#include "test_filter.h"

#include "catalog.h"
#include "former_ids.h"
#include "matching.h"
#include "name_index.h"
#include "text_file.h"

#include <string.h>

enum { LARGEST_TEST_LIST = 1 << 20 };

/* As test_name_matches() has them: the full name, the suite, and the part after the dot. */
enum { NAMES_OF_A_TEST = 3 };

struct marking {
    const struct test *const *tests;
    size_t count;
    bool *marks;              /* parallel to the tests */
    struct name_index *names; /* made on first use */
    bool mark;                /* this and the rest are of the glob in hand */
    bool matched;
    bool matched_quick;
};

static struct marking marking_begin(void)
{
    struct marking marking = { 0 };
    marking.tests = catalog_tests(&marking.count);
    marking.marks = allocate(marking.count * sizeof *marking.marks);
    return marking;
}

static struct name_index *names_of_tests(struct marking *marking)
{
    if (marking->names)
        return marking->names;
    string_list names = { 0 };
    for (size_t i = 0; i < marking->count; i++) {
        const char *name = marking->tests[i]->name;
        size_t suite_length = strcspn(name, ".");
        array_push(names, copy_string(name));
        array_push(names, copy_bytes(name, suite_length));
        array_push(names, copy_string(name + suite_length + (name[suite_length] != '\0')));
    }
    marking->names = name_index_create((const char *const *)names.items, names.count);
    string_list_free(&names);
    return marking->names;
}

static void mark_test(void *data, size_t position)
{
    struct marking *marking = data;
    size_t test = position / NAMES_OF_A_TEST;
    marking->marks[test] = marking->mark;
    marking->matched = true;
    marking->matched_quick = marking->matched_quick || test_is_quick(marking->tests[test]);
}

/* A rule that was renamed is still found by the ids of its earlier name. */
static void mark_tests_that_can_raise(const char *id, struct marking *marking)
{
    size_t count;
    const struct rule *const *rules = catalog_rules(&count);
    const struct rule *named = rule_of_id(id);
    for (size_t i = 0; i < count; i++) {
        if (rules[i] != named && (named || !covers_former_ids(id, rules[i])))
            continue;
        for (size_t test = 0; test < marking->count; test++)
            if (test_can_raise(marking->tests[test], rules[i]))
                mark_test(marking, test * NAMES_OF_A_TEST);
    }
}

/* Sets the mark of each test that the glob matches or that can raise the finding, and gives whether there is any. */
static bool mark_tests(const char *glob, struct marking *marking, bool mark)
{
    marking->mark = mark;
    marking->matched = marking->matched_quick = false;
    if (strchr(glob, '/'))
        mark_tests_that_can_raise(glob, marking);
    else if (equal_ignoring_case(glob, "all"))
        for (size_t test = 0; test < marking->count; test++)
            mark_test(marking, test * NAMES_OF_A_TEST);
    else
        name_index_match(names_of_tests(marking), glob, mark_test, marking);
    return marking->matched;
}

static char *nearest_id(const char *id)
{
    const char *subject = strchr(id, '/');
    char *typed = copy_bytes(id, (size_t)(subject - id));
    const char *rule = catalog_nearest_rule(typed);
    free(typed);
    return rule ? format_string("%s%.200s", rule, subject) : NULL;
}

static char *no_match(const char *where, const char *glob)
{
    char *nearest = strchr(glob, '/') ? nearest_id(glob) : catalog_nearest_test(glob);
    char *message = format_string("%sno test matches '%.200s'.%s%s%s `clconform --list` prints the names", where, glob,
                                  nearest ? " Did you mean '" : "", nearest ? nearest : "", nearest ? "'?" : "");
    free(nearest);
    return message;
}

/* Each of these gives NULL, or a message. */

static char *mark_typed_glob(const char *glob, bool quick, struct marking *marking)
{
    if (!mark_tests(glob, marking, true))
        return no_match("", glob);
    if (quick && !marking->matched_quick)
        return format_string("--quick leaves out every test that matches '%s'. Drop --quick to run them", glob);
    return NULL;
}

static char *bad_line(const char *path, size_t number, const char *line)
{
    if (*line == '{' || strpbrk(line, " \t,;"))
        return format_string("%s:%zu: '%.200s' is not a test. A list has one name or glob a line", path, number, line);
    char *where = format_string("%s:%zu: ", path, number);
    char *message = no_match(where, line);
    free(where);
    return message;
}

static char *mark_listed_globs(const char *path, char *text, struct marking *marking)
{
    struct string_map seen = { 0 };
    char *error = NULL;
    size_t number = 1;
    for (char *line = next_line(&text); line && !error; line = next_line(&text), number++) {
        line[strcspn(line, "#")] = '\0';
        line = trim(line);
        if (*line && string_map_add_new(&seen, line) && !mark_tests(line, marking, true))
            error = bad_line(path, number, line);
    }
    if (!seen.count)
        error = format_string("%s names no test. `clconform --list` prints a list to begin with", path);
    string_map_free(&seen);
    return error;
}

static char *mark_list(const char *path, struct marking *marking)
{
    struct buffer text = { 0 };
    char *error = NULL;
    if (text_file_read(path, LARGEST_TEST_LIST, &text, &error))
        error = mark_listed_globs(path, text.data, marking);
    buffer_free(&text);
    return error;
}

bool select_tests(const struct test_filter *filter, test_list *tests, char **error)
{
    struct marking marking = marking_begin();
    *error = NULL;
    if (!filter->globs.count && !filter->list_paths.count)
        mark_tests("all", &marking, true);
    for (size_t i = 0; i < filter->globs.count && !*error; i++)
        *error = mark_typed_glob(filter->globs.items[i], filter->quick, &marking);
    for (size_t i = 0; i < filter->list_paths.count && !*error; i++)
        *error = mark_list(filter->list_paths.items[i], &marking);
    /* A mistyped exclusion would run the very test that is known to hang the machine. */
    for (size_t i = 0; i < filter->excluded.count && !*error; i++)
        if (!mark_tests(filter->excluded.items[i], &marking, false))
            *error = no_match("--exclude: ", filter->excluded.items[i]);

    bool any_marked = false;
    for (size_t i = 0; i < marking.count && !*error; i++) {
        any_marked |= marking.marks[i];
        if (marking.marks[i] && (!filter->quick || test_is_quick(marking.tests[i])))
            array_push(*tests, marking.tests[i]);
    }
    if (!*error && !tests->count)
        *error = format_string("%s leaves no test to run", any_marked ? "--quick" : "--exclude");
    free(marking.marks);
    if (marking.names)
        name_index_free(marking.names);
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

/* The expensive tests even out the time, as far as even counts allow. */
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
    size_t share = tests->count / used;
    size_t spare = tests->count % used; /* so many shards take one more */
    for (size_t i = 0; i < tests->count; i++) {
        const struct test *test = tests->items[i];
        size_t chosen = used;
        for (size_t other = 0; other < used; other++)
            if (loads[other].count < share + (spare != 0) &&
                (chosen == used || has_more_room(loads[other], loads[chosen], test)))
                chosen = other;
        loads[chosen].weight += weight(test);
        spare -= loads[chosen].count++ == share;
        if (chosen + 1 == shard.index)
            tests->items[kept++] = test;
    }
    tests->count = kept;
    qsort((void *)tests->items, tests->count, sizeof(void *), compare_by_name);
    free(loads);
}
