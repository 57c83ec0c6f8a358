#include "owned.h"

struct owned {
    destructor destroy; /* NULL once it has run */
    void *owner;
    uint64_t handle;
    struct owned *older;
};

static struct owned *newest;

static cl_int destroy_once(struct owned *owned)
{
    destructor destroy = owned->destroy;
    owned->destroy = NULL;
    return destroy ? destroy(owned->owner, owned->handle) : CL_SUCCESS;
}

static void drop_newest(void *argument)
{
    struct owned *owned = argument;
    newest = owned->older;
    destroy_once(owned);
}

void own_handle(destructor destroy, void *owner, uint64_t handle)
{
    struct owned *owned = scratch(sizeof *owned);
    *owned = (struct owned){ destroy, owner, handle, newest };
    newest = owned;
    release_later(drop_newest, owned);
}

cl_int destroy_handle(destructor destroy, uint64_t handle)
{
    for (struct owned *owned = newest; owned; owned = owned->older) {
        if (owned->destroy == destroy && owned->handle == handle)
            return destroy_once(owned);
    }
    return CL_INVALID_VALUE;
}
