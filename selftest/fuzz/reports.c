#define _POSIX_C_SOURCE 200809L
#include "fuzz.h"

#include "console.h"
#include "console_findings.h"
#include "html_report.h"
#include "json_report.h"
#include "junit_report.h"
#include "result_file.h"

size_t accepted_inputs;

void property_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

bool is_utf8(const char *text)
{
    json_t *string = json_string(text);
    json_decref(string);
    return string != NULL;
}

char *written_by(void (*write)(FILE *stream, const void *data), const void *data)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    write(stream, data);
    REQUIRE(fclose(stream) == 0 && strlen(text) == size && is_utf8(text));
    return text;
}

static void write_console(FILE *stream, const void *run)
{
    struct console console = { .stream = stream, .verbose = true };
    console_findings(&console, run);
    console_summary(&console, run);
}

void require_sound_reports(const struct run *run)
{
    void (*const writers[])(FILE *, const void *) = { write_console, write_junit, write_html };
    for (size_t i = 0; i < ARRAY_COUNT(writers); i++) {
        char *text = written_by(writers[i], run);
        REQUIRE(!strchr(text, '\033'));
        free(text);
    }

    char *text = written_by(write_json_result, run);
    struct run again = { 0 };
    char *error = NULL;
    if (!result_file_parse("the result", text, &again, &error))
        property_failed(error, __FILE__, __LINE__);
    REQUIRE(again.summary.errors == run->summary.errors && again.summary.tests == run->summary.tests);
    REQUIRE(again.exit_status != EXIT_PASSED || run->exit_status == EXIT_PASSED);
    run_free(&again);
    free(text);
}
