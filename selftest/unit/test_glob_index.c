#include "spec_testing.h"

#include "glob_index.h"
#include "matching.h"

enum { MOST_GLOBS = 1200, STRINGS_A_ROUND = 100 };

static void note_visit(void *visited, const char *pattern)
{
    string_map_add_new(visited, pattern);
}

static void check_against_each_glob(uint64_t *seed, size_t glob_count)
{
    char *patterns[MOST_GLOBS];
    struct glob_index index = { 0 };
    for (size_t i = 0; i < glob_count; i++) {
        patterns[i] = random_text(seed, "aaabbb**?[]", 8);
        glob_index_add(&index, patterns[i]);
    }
    for (int round = 0; round < STRINGS_A_ROUND; round++) {
        char *string = random_text(seed, "ab", 8);
        struct string_map visited = { 0 };
        glob_index_visit(&index, string, note_visit, &visited);
        for (size_t i = 0; i < glob_count; i++)
            assert_int_equal(string_map_find(&visited, patterns[i]) != NULL, glob_matches(patterns[i], string));
        string_map_free(&visited);
        free(string);
    }
    glob_index_free(&index);
    for (size_t i = 0; i < glob_count; i++)
        free(patterns[i]);
}

static void a_small_or_large_index_finds_exactly_the_globs_that_match(MAYBE_UNUSED void **state)
{
    uint64_t seed = 9;
    for (size_t glob_count = 0; glob_count <= MOST_GLOBS; glob_count += MOST_GLOBS / 6)
        check_against_each_glob(&seed, glob_count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_or_large_index_finds_exactly_the_globs_that_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
