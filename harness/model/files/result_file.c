#include "result_file.h"

#include "catalog.h"
#include "coverage.h"
#include "impact.h"
#include "info.h"
#include "json_fields.h"
#include "matching.h"
#include "text_file.h"
#include "verdict.h"

#include <string.h>

enum { LARGEST_RESULT = 128 << 20, MOST_TARGETS = 1024, MOST_TESTS = 4096, LARGEST_SIGNAL = 127 };

struct reading {
    struct run *run;
    struct target *platform; /* the last that was read */
    size_t targets;
    /* What the file's own summary says. */
    size_t claimed_tests;
    bool claims_failure;
};

static const char *level_word(int level)
{
    return level_name((enum level)level);
}

static const char *impact_word(int impact)
{
    return impact_name((enum impact)impact);
}

static const char *status_word(int status)
{
    return status_name((enum status)status);
}

static const char *ending_word(int ending)
{
    return ending_name((enum ending)ending);
}

static const char *state_word(int state)
{
    return entry_state_name((enum entry_state)state);
}

static void read_mismatch(const struct fields *fields, void *data)
{
    struct pin_mismatch *mismatch = data;
    mismatch->entry = take_string(fields, "entry", "");
    mismatch->was = take_string(fields, "was", "");
    mismatch->now = take_string(fields, "now", "");
}

static void read_finding(const struct fields *fields, void *data)
{
    struct result *result = data;
    struct finding finding = { 0 };
    fields_require(fields, "id");
    fields_require(fields, "level");
    finding.id = take_string(fields, "id", "");
    if (!strchr(finding.id, '/'))
        fields_complain(fields, "id", "is not of the form rule/subject");
    finding.rule = copy_bytes(finding.id, strcspn(finding.id, "/"));
    finding.level = (enum level)take_choice(fields, "level", level_word, SHOULD + 1, MUST);
    finding.message = take_string(fields, "message", "");
    finding.expected = take_string(fields, "expected", "");
    finding.actual = take_string(fields, "actual", "");
    finding.impact = (enum impact)take_open_choice(fields, "impact", impact_word, IMPACT_MISUSE + 1, IMPACT_BY_DEFAULT);
    if (finding.impact == IMPACT_BY_DEFAULT)
        finding.impact = impact_of(&finding, result->test);
    finding.spec = take_string(fields, "spec", "");
    finding.source = take_string(fields, "source", "");
    finding.known_reason = take_string(fields, "known_reason", "");
    if (!take_flag(fields, "known", false))
        replace_string(&finding.known_reason, NULL);
    take_strings(fields, "also", &finding.also);
    take_strings(fields, "calls", &finding.calls);
    take_strings(fields, "backtrace", &finding.backtrace);
    finding.kernel = take_string(fields, "kernel", "");
    finding.build_log = take_string(fields, "build_log", "");
    take_strings(fields, "further", &finding.further);
    take_nested(fields, "pin", read_mismatch, &finding.mismatch);
    finding.runs = take_count(fields, "runs", 0);
    finding.seen = take_count(fields, "seen", finding.runs);
    drop_field(fields, "flaky");
    drop_field(fields, "command");
    finding.extra = remaining_fields(fields);
    string_map_add(&result->finding_index, finding.id, result->findings.count);
    array_push(result->findings, finding);
}

/* For a file that does not say how its tests ended. */
static enum ending likely_ending(enum status status)
{
    if (status == STATUS_SKIP)
        return ENDING_SKIPPED;
    if (status == STATUS_BLOCKED)
        return ENDING_STOPPED;
    return status == STATUS_CRASH || status == STATUS_TIMEOUT ? ENDING_LOST : ENDING_RAN;
}

/* Whatever else a file says of a test, a failure or a new error in it fails the run. */
static void keep_failure(struct result *result)
{
    bool failed = result->status == STATUS_FAIL || result->status == STATUS_CRASH || result->status == STATUS_TIMEOUT;
    FOR_EACH (const struct finding, finding, result->findings) {
        if (failed || finding->level != MUST || finding->known_reason)
            continue;
        failed = true;
        result->status = STATUS_FAIL;
        replace_string(&result->reason, copy_string(finding->message));
    }
    result->fails_run |= failed;
}

static void read_test(const struct fields *fields, void *data)
{
    struct target *target = data;
    struct result *result = allocate(sizeof *result);
    fields_require(fields, "name");
    fields_require(fields, "status");
    result->name = take_string(fields, "name", "");
    if (target_named_result(target, result->name))
        fields_complain(fields, "name", "repeats an earlier test");
    if (target->results.count == MOST_TESTS)
        fields_complain(fields, "name", "is past the limit of %d tests for a device", MOST_TESTS);
    target_insert_result(target, result);

    result->test = catalog_test(result->name);
    result->status = (enum status)take_choice(fields, "status", status_word, STATUS_COUNT, STATUS_FAIL);
    result->ending =
        (enum ending)take_open_choice(fields, "ending", ending_word, ENDING_COUNT, (int)likely_ending(result->status));
    result->reason = take_string(fields, "reason", "");
    result->ending_reason = copy_string(result->reason);
    result->checks = take_count(fields, "checks", 0);
    result->seconds = take_seconds(fields, "seconds");
    result->selected = take_flag(fields, "selected", true);
    result->skipped_by_baseline = take_flag(fields, "skipped_by_baseline", false);
    result->fails_run = take_flag(fields, "fails_run", result->status == STATUS_BLOCKED);
    take_text(fields, "log", &result->log);
    take_text(fields, "details", &result->details);
    take_text(fields, "driver_output", &result->output);
    take_each(fields, "findings", read_finding, result);

    string_list blockers = { 0 };
    take_strings(fields, "blocked_by", &blockers);
    FOR_EACH (char *, id, blockers)
        array_push(result->blockers, (struct blocker){ .id = *id });
    array_free(blockers);
    result->extra = remaining_fields(fields);
    keep_failure(result);
}

static struct target *read_target(const struct fields *fields, struct reading *reading, struct place place)
{
    struct target *target = run_add_target(reading->run, place);
    if (++reading->targets > MOST_TARGETS)
        fields_complain(fields, "name", "is past the limit of %d platforms and devices", MOST_TARGETS);
    replace_string(&target->name, take_string(fields, "name", ""));
    size_t index = take_count(fields, "index", (size_t)target->index);
    if (index > INT32_MAX)
        fields_complain(fields, "index", "is too large");
    else
        target->index = (int)index;
    target->selected = take_flag(fields, "selected", true);
    take_object(fields, "info", &target->info);
    take_object(fields, "unanswered", &target->refused);
    replace_string(&target->version,
                   copy_identity(target, target->platform ? "CL_DEVICE_VERSION" : "CL_PLATFORM_VERSION"));
    take_each(fields, "tests", read_test, target);
    char *verdict = take_string(fields, "verdict", "");
    target->lacks_shards = strings_equal(verdict, "incomplete");
    free(verdict);
    return target;
}

static void read_coverage(const struct fields *fields, void *data)
{
    struct target *device = data;
    for (int kind = 0; kind < COVERAGE_COUNT; kind++) {
        string_list_free(&device->coverage[kind]);
        take_strings(fields, coverage_name((enum coverage)kind), &device->coverage[kind]);
    }
}

static void take_coverage(const struct fields *fields, struct target *target)
{
    if (!json_object_get(fields->object, "extension_coverage"))
        record_coverage(target);
    take_nested(fields, "extension_coverage", read_coverage, target);
    drop_field(fields, "not_exercised");
    drop_field(fields, "required_not_exercised");
}

static void read_device(const struct fields *fields, void *data)
{
    struct reading *reading = data;
    const struct target *platform = reading->platform;
    struct target *device =
        read_target(fields, reading, (struct place){ platform->place.platform, (int)platform->devices.count });
    replace_string(&device->type, take_string(fields, "type", "unknown"));
    replace_string(&device->driver_version, take_string(fields, "driver_version", ""));
    replace_string(&device->uuid, copy_identity(device, "CL_DEVICE_UUID_KHR"));
    take_object(fields, "image_formats", &device->image_formats);
    take_object(fields, "minimums", &device->minimums);
    take_coverage(fields, device);
    drop_field(fields, "target");
    device->extra = remaining_fields(fields);
}

static void read_machine(const struct fields *fields, void *data)
{
    struct machine *machine = data;
    machine->number = take_count(fields, "number", 1);
    machine->name = take_string(fields, "name", "");
    machine->command = take_string(fields, "command", "clconform");
}

static void read_platform(const struct fields *fields, void *data)
{
    struct reading *reading = data;
    struct target *platform =
        read_target(fields, reading, (struct place){ (int)reading->run->platforms.count, NOWHERE });
    reading->platform = platform;
    platform->devices_unknown = take_flag(fields, "devices_unknown", false);
    take_nested(fields, "machine", read_machine, &platform->machine);
    take_each(fields, "devices", read_device, reading);
    take_coverage(fields, platform);
    platform->extra = remaining_fields(fields);
}

static void read_note(const struct fields *fields, void *data)
{
    struct run *run = data;
    struct entry_note note = { 0 };
    note.state = (enum entry_state)take_open_choice(fields, "state", state_word, ENTRY_STATE_COUNT, ENTRY_NOT_RUN);
    note.file = take_string(fields, "file", "");
    note.line = take_count(fields, "line", 0);
    note.pattern = take_string(fields, "entry", "");
    note.message = take_string(fields, "message", "");
    array_push(run->notes, note);
}

static void read_shard(const struct fields *fields, void *data)
{
    struct shard *shard = data;
    shard->index = take_count(fields, "index", 0);
    shard->count = take_count(fields, "count", 0);
    if (!shard->index || shard->index > shard->count)
        fields_complain(fields, "index", "is not from 1 to the count");
}

static void read_summary(const struct fields *fields, void *data)
{
    static const char *const worked_out[] = { "checks", "new_errors", "new_warnings", "known_findings", "causes" };
    struct reading *reading = data;
    struct run *run = reading->run;
    size_t exit_status = take_count(fields, "exit_status", EXIT_PASSED);
    char *verdict = take_string(fields, "verdict", "pass");
    reading->claims_failure = (exit_status != EXIT_PASSED && exit_status != EXIT_ALL_SKIPPED) ||
                              (!strings_equal(verdict, "pass") && !strings_equal(verdict, "skip"));
    free(verdict);
    reading->claimed_tests = take_count(fields, "tests", 0);

    if (exit_status > EXIT_SIGNAL && exit_status <= EXIT_SIGNAL + LARGEST_SIGNAL)
        run->interrupt = (int)(exit_status - EXIT_SIGNAL);
    run->strict = take_flag(fields, "strict", false);
    run->seconds = take_seconds(fields, "seconds");
    run->unpinned_entries = take_count(fields, "unpinned_entries", 0);
    run->todo_reasons = take_count(fields, "todo_reasons", 0);
    run->trouble = take_string(fields, "trouble", NULL);
    take_strings(fields, "gaps", &run->gaps);
    if (take_flag(fields, "incomplete", false) && !run_is_incomplete(run))
        array_push(run->gaps, copy_string("the result says that not every test ran"));
    for (int status = 0; status < STATUS_COUNT; status++)
        drop_field(fields, status_word(status));
    for (size_t i = 0; i < ARRAY_COUNT(worked_out); i++)
        drop_field(fields, worked_out[i]);
    run->summary_extra = remaining_fields(fields);
}

static void read_run(const struct fields *fields, struct reading *reading)
{
    struct run *run = reading->run;
    drop_field(fields, "schema");
    fields_require(fields, "platforms");
    run->release = take_string(fields, "clconform", "unknown");
    run->has_released_ids = take_count(fields, "id_revision", 1) < ID_REVISION;
    run->command = take_string(fields, "command", "clconform");
    run->layers = take_string(fields, "layers", NULL);
    run->replay = take_string(fields, "replay", NULL);
    run->constructed = take_flag(fields, "constructed", false);
    run->shuffled = json_is_number(json_object_get(fields->object, "seed"));
    run->seed = (uint32_t)take_count(fields, "seed", 0);
    take_text(fields, "driver_output", &run->output);
    take_strings(fields, "selection", &run->selection);
    take_strings(fields, "required", &run->required);
    take_nested(fields, "shard", read_shard, &run->shard);
    take_nested(fields, "summary", read_summary, reading);
    take_each(fields, "baseline", read_note, run);
    take_each(fields, "platforms", read_platform, reading);
    run->extra = remaining_fields(fields);
}

/* NULL if the tests bear the file's summary out. */
static char *doubt_summary(const struct reading *reading)
{
    const struct run *run = reading->run;
    if (run_is_incomplete(run))
        return NULL;
    if (reading->claimed_tests > run->summary.tests)
        return format_string("the result holds %zu tests, and its summary counts %zu", run->summary.tests,
                             reading->claimed_tests);
    if (reading->claims_failure && !run->summary.fails)
        return copy_string("the result's summary says that it did not pass, and its tests do not show why");
    return NULL;
}

/* It takes the root, which is NULL after an error. */
static bool read_document(const char *name, json_t *root, struct run *run, char **error)
{
    if (!root)
        return false;
    struct reading reading = { .run = run };
    read_run(&(struct fields){ .object = root, .error = error }, &reading);
    json_decref(root);
    if (*error) {
        replace_string(error, format_string("%s cannot be read as a result: %s", name, *error));
        return false;
    }

    summarize_run(run);
    run->doubt = doubt_summary(&reading);
    return true;
}

bool result_file_parse(const char *name, const char *text, struct run *run, char **error)
{
    return read_document(name, document_parse(DOCUMENT_RESULT, name, text, error), run, error);
}

bool result_file_read(const char *path, struct run *run, char **error)
{
    struct buffer text = { 0 };
    bool is_text = text_file_read(path, LARGEST_RESULT, &text, error);
    json_t *root = is_text ? document_parse(DOCUMENT_RESULT, path, buffer_string(&text), error) : NULL;
    buffer_free(&text);
    return read_document(path, root, run, error);
}
