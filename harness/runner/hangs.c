#include "hangs.h"

#include "verdict.h"

enum { MOST_NEW_HANGS = 6, MOST_ONCE_ANOTHER_IS_GIVEN_UP = 2 };

static bool driver_hangs_elsewhere(const struct target *target)
{
    const struct target *platform = target->platform ? target->platform : target;
    FOR_EACH (struct target *, device, platform->devices)
        if ((*device)->given_up)
            return true;
    return platform->given_up;
}

static bool is_known(const struct run *run, const struct baseline *baseline, struct filed_loss hang)
{
    if (!baseline)
        return false;
    judge_result(run, baseline, hang.holder);
    const struct finding *finding = result_finding(hang.holder, hang.id);
    return finding && finding->known_reason;
}

struct target *count_hang(const struct run *run, const struct baseline *baseline, struct filed_loss hang,
                          struct target *tested)
{
    if (!hang.holder || is_known(run, baseline, hang))
        return NULL;
    /* A platform's tests ask its devices, and the other way round. */
    struct target *target = hang.holder->target->given_up ? tested : hang.holder->target;
    if (!target || target->given_up)
        return NULL;
    target->given_up =
        ++target->new_hangs >= (driver_hangs_elsewhere(target) ? MOST_ONCE_ANOTHER_IS_GIVEN_UP : MOST_NEW_HANGS);
    return target->given_up ? target : NULL;
}
