/* A result is refused with a message, or else every report can be made of it, and it does not differ from itself. */
#include "fuzz.h"

#include "diff.h"
#include "matching.h"
#include "merge.h"
#include "result_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_bytes(data, size);
    char name[] = "file";
    struct named_run sides[2] = { { name, { .strict = false } }, { name, { .strict = false } } };
    char *error = NULL;
    if (result_file_parse(name, text, &sides[0].run, &error)) {
        accepted_inputs++;
        require_sound_reports(&sides[0].run);
        REQUIRE(result_file_parse(name, text, &sides[1].run, &error));
        struct diff diff = diff_runs(&sides[0], &sides[1], true);
        REQUIRE(diff.regressions == 0);
        diff_free(&diff);

        struct run merged = { 0 };
        merge_runs(sides, ARRAY_COUNT(sides), &merged);
        require_sound_reports(&merged);
        run_free(&merged);
    } else {
        REQUIRE(starts_with(error, name));
    }
    run_free(&sides[0].run);
    run_free(&sides[1].run);
    free(error);
    free(text);
    return 0;
}
