#include "spec_testing.h"

#include "matching.h"
#include "name_index.h"

enum { NAMES = 60, GLOBS = 3000 };

static void note_visit(void *visits, size_t position)
{
    ((int *)visits)[position]++;
}

static void the_index_visits_once_each_name_that_the_glob_matches(MAYBE_UNUSED void **state)
{
    uint64_t seed = 4;
    char *names[NAMES];
    for (size_t i = 0; i < NAMES; i++)
        names[i] = random_text(&seed, "aAbc", i % 10 ? 6 : 200);
    struct name_index *index = name_index_create((const char *const *)names, NAMES);
    int matches = 0;
    for (int round = 0; round < GLOBS; round++) {
        char *glob = random_text(&seed, "aaBc***?[[]]!-", 8);
        int visits[NAMES] = { 0 };
        name_index_match(index, glob, note_visit, visits);
        for (size_t i = 0; i < NAMES; i++) {
            assert_int_equal(visits[i], glob_matches_ignoring_case(glob, names[i]));
            matches += visits[i];
        }
        free(glob);
    }
    assert_true(matches > GLOBS);
    name_index_free(index);
    for (size_t i = 0; i < NAMES; i++)
        free(names[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_visits_once_each_name_that_the_glob_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
