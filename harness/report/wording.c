#include "wording.h"

#include "catalog.h"
#include "matching.h"
#include "verdict.h"

#include <string.h>

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

const char *finding_kind(const struct finding *finding)
{
    return finding->known_reason ? "known" : level_name(finding->level);
}

int finding_rank(const struct finding *finding)
{
    return finding->known_reason ? 2 : finding->level != MUST;
}

size_t tested_devices(const struct run *run)
{
    size_t count = 0;
    FOR_EACH_TARGET (target, run)
        count += target->platform && target->selected;
    return count;
}

bool is_plain_link(const char *address)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/#%?~";
    return starts_with(address, "https://") && !address[strspn(address, plain)];
}

const char *closing_advice(const struct run *run)
{
    const struct summary *summary = &run->summary;
    if (run->interrupt)
        return "The run was interrupted, and not every test ran.";
    if (run->trouble)
        return "The run could not do its work.";
    if (run->gaps.count)
        return "The results do not add up to a whole run, so this is no pass.";
    if (run->exit_status == EXIT_ALL_SKIPPED && run->shard.index > run->selection.count)
        return "Nothing was checked: this shard is empty, since there are more shards than tests. Use fewer shards, or "
               "let the job accept exit status 77.";
    if (run->exit_status == EXIT_ALL_SKIPPED && run->shard.count > 1)
        return "Nothing was checked, since every test of this shard was skipped. Let the job accept exit status 77, "
               "and judge the merged result.";
    if (run->exit_status == EXIT_ALL_SKIPPED && summary->checked_something)
        return "Nothing was checked on any device, only on the platform. Choose other tests or another device.";
    if (run->exit_status == EXIT_ALL_SKIPPED)
        return "Nothing was checked, since every selected test was skipped. Choose other tests or another device, or "
               "use --require EXTENSION to make a missing extension an error.";
    if (run->exit_status == EXIT_PASSED && unchecked_devices(run) && run->shard.count <= 1)
        return "Nothing new is wrong. On a device whose verdict is skip, nothing was checked.";
    if (run->exit_status == EXIT_PASSED)
        return "Nothing new is wrong.";
    if (summary->errors)
        return "Fix the driver, or accept a finding with a reason in a --baseline file.";
    if (summary->fixed_entries)
        return "The baseline expects a failure that no longer happens.";
    return run->strict && summary->warnings ? "With --strict, a warning fails the run." : "See the lines above.";
}

char *describe_weak_entries(const struct run *run)
{
    size_t unpinned = run->unpinned_entries;
    size_t todo = run->todo_reasons;
    if (!unpinned && !todo)
        return NULL;
    return format_string("%zu %s no pin, and %zu %s TODO.%s", unpinned, unpinned == 1 ? "entry has" : "entries have",
                         todo, todo == 1 ? "reason still says" : "reasons still say",
                         unpinned ? " --write-baseline pins the entries that a run meets." : "");
}
