#include "hangs.h"

enum { MOST_NEW_HANGS = 6, MOST_ONCE_ANOTHER_IS_GIVEN_UP = 2 };

static bool driver_hangs_elsewhere(const struct target *target)
{
    const struct target *platform = target->platform ? target->platform : target;
    FOR_EACH (struct target *, device, platform->devices)
        if ((*device)->given_up)
            return true;
    return platform->given_up;
}

struct target *count_hang(struct target *filed_at, struct target *tested)
{
    /* A platform's tests ask its devices, and the other way round. */
    struct target *target = filed_at->given_up ? tested : filed_at;
    if (!target || target->given_up)
        return NULL;
    target->given_up =
        ++target->new_hangs >= (driver_hangs_elsewhere(target) ? MOST_ONCE_ANOTHER_IS_GIVEN_UP : MOST_NEW_HANGS);
    return target->given_up ? target : NULL;
}
