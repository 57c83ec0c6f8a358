#include "json_report.h"

#include "catalog.h"
#include "causes.h"
#include "clconform/names.h"
#include "coverage.h"
#include "impact.h"
#include "json_stream.h"
#include "links.h"
#include "result_file.h"
#include "verdict.h"

/* Jansson gives NULL only for text that is not UTF-8, which a run never holds, or without memory. */
static json_t *checked(json_t *value)
{
    if (!value) {
        fputs("clconform: cannot build the JSON\n", stderr);
        _Exit(EXIT_COULD_NOT_RUN);
    }
    return value;
}

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new(object, key, checked(value));
}

static void append(json_t *array, json_t *value)
{
    json_array_append_new(array, checked(value));
}

static json_t *with_extra(json_t *object, json_t *extra)
{
    if (extra)
        json_object_update_missing(object, extra);
    return object;
}

static json_t *count_value(size_t count)
{
    return json_integer((json_int_t)count);
}

static json_t *strings_value(const string_list *strings)
{
    json_t *array = json_array();
    FOR_EACH (char *const, string, *strings)
        append(array, json_string(*string));
    return array;
}

static json_t *finding_value(const struct finding *finding, json_t *command)
{
    json_t *object = checked(json_pack("{ss ss sb ss ss ss ss ss sO}", "id", finding->id, "level",
                                       level_name(finding->level), "known", finding->known_reason != NULL, "message",
                                       finding->message, "expected", finding->expected, "actual", finding->actual,
                                       "spec", finding->spec, "source", finding->source, "command", command));
    set(object, "impact", json_string(impact_name(finding->impact)));
    if (finding->known_reason)
        set(object, "known_reason", json_string(finding->known_reason));
    if (finding->runs) {
        set(object, "flaky", json_boolean(finding_is_flaky(finding)));
        set(object, "seen", count_value(finding->seen));
        set(object, "runs", count_value(finding->runs));
    }
    if (finding->also.count)
        set(object, "also", strings_value(&finding->also));
    if (finding->calls.count)
        set(object, "calls", strings_value(&finding->calls));
    if (finding->backtrace.count)
        set(object, "backtrace", strings_value(&finding->backtrace));
    if (finding->kernel && *finding->kernel)
        set(object, "kernel", json_string(finding->kernel));
    if (finding->build_log && *finding->build_log)
        set(object, "build_log", json_string(finding->build_log));
    if (finding->further.count)
        set(object, "further", strings_value(&finding->further));
    const struct pin_mismatch *mismatch = &finding->mismatch;
    if (mismatch->entry)
        set(object, "pin",
            json_pack("{ss ss ss}", "entry", mismatch->entry, "was", mismatch->was, "now", mismatch->now));
    return with_extra(object, finding->extra);
}

/* Without its findings. */
static json_t *result_value(const struct result *result)
{
    json_t *object = checked(json_pack(
        "{ss ss ss so sf sb}", "name", result->name, "status", status_name(result->status), "reason", result->reason,
        "checks", count_value(result->checks), "seconds", result->seconds, "fails_run", result->fails_run));
    set(object, "ending", json_string(ending_name(result->ending)));
    json_t *blockers = json_array();
    FOR_EACH (const struct blocker, blocker, result->blockers)
        if (blocker_is_foreign(result, blocker))
            append(blockers, json_string(blocker->id));
    if (json_array_size(blockers))
        set(object, "blocked_by", json_incref(blockers));
    json_decref(blockers);
    if (result->skipped_by_baseline)
        set(object, "skipped_by_baseline", json_true());
    if (!result->selected)
        set(object, "selected", json_false());
    if (result->log.size)
        set(object, "log", json_string(result->log.data));
    if (result->details.size)
        set(object, "details", json_string(result->details.data));
    if (result->output.size)
        set(object, "driver_output", json_string(result->output.data));
    return with_extra(object, result->extra);
}

static void write_result(struct json_stream *stream, const struct run *run, const struct result *result)
{
    json_stream_open_object(stream, result_value(result));
    char *command_text = result->findings.count ? result_command(run, result) : copy_string("");
    json_t *command = json_string(command_text);
    json_stream_open_array(stream, "findings");
    FOR_EACH (const struct finding, finding, result->findings)
        json_stream_add(stream, NULL, finding_value(finding, command));
    json_stream_close(stream, ']');
    json_stream_close(stream, '}');
    json_decref(command);
    free(command_text);
}

static json_t *coverage_value(const struct target *device)
{
    json_t *object = json_object();
    for (int kind = 0; kind < COVERAGE_COUNT; kind++)
        set(object, coverage_name((enum coverage)kind), strings_value(&device->coverage[kind]));
    return object;
}

static void set_coverage(json_t *object, const struct run *run, const struct target *target)
{
    string_list names = not_exercised(run, target, false);
    string_list required = not_exercised(run, target, true);
    set(object, "extension_coverage", coverage_value(target));
    set(object, "not_exercised", strings_value(&names));
    if (required.count)
        set(object, "required_not_exercised", strings_value(&required));
    string_list_free(&names);
    string_list_free(&required);
}

/* Without its tests and devices. */
static json_t *target_value(const struct run *run, const struct target *target)
{
    json_t *object = checked(
        json_pack("{ss si ss}", "name", target->name, "index", target->index, "verdict", target_verdict(target)));
    const struct machine *machine = &target->machine;
    if (machine->number)
        set(object, "machine",
            json_pack("{so ss ss}", "number", count_value(machine->number), "name", machine->name, "command",
                      machine->command));
    if (!target->selected)
        set(object, "selected", json_false());
    if (target->devices_unknown)
        set(object, "devices_unknown", json_true());
    if (target->platform) {
        set(object, "type", json_string(target->type));
        set(object, "driver_version", json_string(target->driver_version));
        set(object, "target", json_string(gpu_target(target->name)));
        set(object, "minimums", json_incref(target->minimums));
        if (json_object_size(target->image_formats))
            set(object, "image_formats", json_incref(target->image_formats));
    }
    set_coverage(object, run, target);
    set(object, "info", json_incref(target->info));
    set(object, "unanswered", json_incref(target->refused));
    return with_extra(object, target->extra);
}

static void write_target(struct json_stream *stream, const struct run *run, const struct target *target)
{
    if (!target_is_reported(target))
        return;
    json_stream_open_object(stream, target_value(run, target));
    json_stream_open_array(stream, "tests");
    FOR_EACH (struct result *, result, target->results)
        write_result(stream, run, *result);
    json_stream_close(stream, ']');
    if (!target->platform) {
        json_stream_open_array(stream, "devices");
        FOR_EACH (struct target *, device, target->devices)
            write_target(stream, run, *device);
        json_stream_close(stream, ']');
    }
    json_stream_close(stream, '}');
}

static json_t *causes_value(const struct run *run)
{
    cause_list causes = find_causes(run);
    json_t *array = json_array();
    FOR_EACH (const struct cause, cause, causes) {
        const struct finding *finding = cause->finding;
        json_t *ids = json_array();
        FOR_EACH (const char *, id, cause->ids)
            append(ids, json_string(*id));
        append(array,
               json_pack("{ss ss ss sb so}", "title", cause->title, "impact", impact_name(finding->impact), "level",
                         level_name(finding->level), "known", finding->known_reason != NULL, "ids", ids));
    }
    causes_free(&causes);
    return array;
}

static json_t *summary_value(const struct run *run)
{
    const struct summary *summary = &run->summary;
    json_t *object =
        checked(json_pack("{ss si sb sb sf}", "verdict", run_verdict(run), "exit_status", run_exit_status(run),
                          "incomplete", run_is_incomplete(run), "strict", run->strict, "seconds", run->seconds));
    if (run->trouble)
        set(object, "trouble", json_string(run->trouble));
    if (run->gaps.count)
        set(object, "gaps", strings_value(&run->gaps));
    set(object, "tests", count_value(summary->tests));
    for (int status = 0; status < STATUS_COUNT; status++)
        set(object, status_name((enum status)status), count_value(summary->statuses[status]));
    set(object, "checks", count_value(summary->checks));
    set(object, "new_errors", count_value(summary->errors));
    set(object, "new_warnings", count_value(summary->warnings));
    set(object, "known_findings", count_value(summary->known));
    set(object, "unpinned_entries", count_value(run->unpinned_entries));
    set(object, "todo_reasons", count_value(run->todo_reasons));
    set(object, "causes", causes_value(run));
    return with_extra(object, run->summary_extra);
}

static json_t *note_value(const struct entry_note *note)
{
    return checked(json_pack("{ss ss so ss ss}", "state", entry_state_name(note->state), "file", note->file, "line",
                             count_value(note->line), "entry", note->pattern, "message", note->message));
}

/* Without its baseline and platforms. */
static json_t *run_value(const struct run *run)
{
    json_t *root = checked(json_pack("{si ss ss* so}", "schema", RESULT_SCHEMA, "clconform",
                                     run->release ? run->release : CLCONFORM_VERSION, "layers", run->layers, "summary",
                                     summary_value(run)));
    if (!run->has_released_ids)
        set(root, "id_revision", json_integer(ID_REVISION));
    set(root, "command", json_string(run->command));
    if (run->replay) {
        set(root, "replay", json_string(run->replay));
        set(root, "constructed", json_boolean(run->constructed));
    }
    if (run->output.size)
        set(root, "driver_output", json_string(run->output.data));
    if (run->shuffled)
        set(root, "seed", json_integer(run->seed));
    if (run->shard.count)
        set(root, "shard",
            json_pack("{so so}", "index", count_value(run->shard.index), "count", count_value(run->shard.count)));
    set(root, "selection", strings_value(&run->selection));
    if (run->required.count)
        set(root, "required", strings_value(&run->required));
    return with_extra(root, run->extra);
}

void write_json_result(FILE *stream, const void *data)
{
    const struct run *run = data;
    struct json_stream out = { .file = stream };
    json_stream_open_object(&out, run_value(run));
    json_stream_open_array(&out, "baseline");
    FOR_EACH (const struct entry_note, note, run->notes)
        json_stream_add(&out, NULL, note_value(note));
    json_stream_close(&out, ']');
    json_stream_open_array(&out, "platforms");
    FOR_EACH (struct target *, platform, run->platforms)
        write_target(&out, run, *platform);
    json_stream_close(&out, ']');
    json_stream_close(&out, '}');
    fputc('\n', stream);
}

void write_json_catalog(FILE *stream, const void *data)
{
    const struct run *run = data;
    size_t count;
    const struct test *const *all_tests = catalog_tests(&count);
    json_t *tests = json_array();
    for (size_t i = 0; i < count; i++) {
        const struct test *test = all_tests[i];
        append(tests, json_pack("{ss ss* ss ss* sb sb}", "name", test->name, "summary", test->summary, "runs_on",
                                test->on_device ? "device" : "platform", "needs", test->needs, "quick",
                                test_is_quick(test), "replays", test->queries_only));
    }

    const struct rule *const *all_rules = catalog_rules(&count);
    json_t *rules = json_array();
    for (size_t i = 0; i < count; i++) {
        const struct rule *rule = all_rules[i];
        char *link = spec_url(rule->spec);
        append(rules, json_pack("{ss ss ss ss ss*}", "id", rule->id, "level", level_name(rule->level), "text",
                                rule->text, "spec", link, "binds", rule->binds));
        free(link);
    }

    json_t *devices = json_array();
    for (const struct target *target = run_next_target(run, NULL); target; target = run_next_target(run, target))
        if (target->selected && target->platform)
            append(devices, json_pack("{ss so}", "name", target->name, "extension_coverage", coverage_value(target)));
    json_t *root = checked(json_pack("{so so so}", "tests", tests, "rules", rules, "devices", devices));
    json_stream_add(&(struct json_stream){ .file = stream }, NULL, root);
    fputc('\n', stream);
}
