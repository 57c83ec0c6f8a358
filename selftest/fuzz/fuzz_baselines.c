/* A baseline is refused with its line, or else its look-up agrees with trying every entry in turn. */
#include "fuzz.h"

#include "baseline.h"
#include "catalog.h"
#include "matching.h"
#include "verdict.h"

static bool has_entry_about(const struct baseline *baseline, const struct result *result, const char *id,
                            bool only_unpinned)
{
    FOR_EACH (const struct entry, entry, baseline->entries)
        if (!(only_unpinned && entry->pin) && entry_is_about(entry, result->name, id) &&
            entry_applies(baseline, entry, result->target))
            return true;
    return false;
}

static void judge_with(const struct baseline *baseline)
{
    static const char *const subjects[] = { "CL_DEVICE_NAME", "CL_DEVICE_MAX_SAMPLERS", "cl_khr_fp16", "[x]" };
    static const char *const rules[] = { "crash", "limit_minimum", "query_answers" };
    struct run run = { .command = copy_string("clconform") };
    run_add_target(&run, (struct place){ 0, NOWHERE })->selected = true;
    struct target *device = run_add_target(&run, (struct place){ 0, 0 });
    device->selected = true;
    replace_string(&device->name, copy_string("Mali-G76"));
    struct result *result = target_add_result(device, catalog_test("device_info.limits"));
    result->selected = true;
    result_end(result, ENDING_RAN, "");
    for (size_t i = 0; i < ARRAY_COUNT(subjects) * ARRAY_COUNT(rules); i++)
        result_add_finding(
            result, catalog_rule(rules[i % ARRAY_COUNT(rules)]),
            &(struct message){ .subject = subjects[i / ARRAY_COUNT(rules)], .actual = "", .source = "" });

    judge_run(&run, baseline);
    FOR_EACH (const struct finding, finding, result->findings) {
        REQUIRE((finding->known_reason || finding->mismatch.entry) ==
                has_entry_about(baseline, result, finding->id, false));
        REQUIRE(finding->known_reason || !has_entry_about(baseline, result, finding->id, true));
    }
    FOR_EACH (const struct entry, entry, baseline->entries)
        FOR_EACH (const struct entry_note, note, run.notes)
            FOR_EACH (const struct finding, finding, result->findings)
                REQUIRE(note->line != entry->line || note->state == ENTRY_UNKNOWN_NAME ||
                        note->state == ENTRY_RENAMED || !entry_is_about(entry, result->name, finding->id) ||
                        !entry_applies(baseline, entry, device));
    require_sound_reports(&run);
    run_free(&run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = copy_bytes(data, size);
    struct baseline baseline = { 0 };
    char *error = NULL;
    if (baseline_parse(&baseline, "file", text, &error)) {
        accepted_inputs++;
        FOR_EACH (const struct entry, entry, baseline.entries)
            REQUIRE(*entry->pattern && *entry->reason && entry->section < baseline.sections.count);
        judge_with(&baseline);
    } else {
        REQUIRE(starts_with(error, "file:"));
    }
    free(error);
    baseline_free(&baseline);
    free(text);
    return 0;
}
