/* What the parts of the fault layer share. */
#ifndef FAULT_INTERNAL_H
#define FAULT_INTERNAL_H

#include "fault.h"

/* The next layer, or the driver. */
extern cl_icd_dispatch driver;

_Noreturn void layer_fail(const char *problem, const char *subject);
void *layer_reallocate(void *memory, size_t size);

struct catalog_entry {
    const struct fault *fault;
    bool applied;
    bool changes_objects;
    _Atomic bool fired;
};

const struct catalog_entry *catalog_entries(size_t *count);
void catalog_apply(const char *names);
/* The fault whose body is running. */
struct catalog_entry *catalog_current(void);
/* Appends the fault's name to the file that CLCONFORM_FAULT_LOG names: loaders drop a layer in silence. */
void catalog_mark_fired(struct catalog_entry *entry);

/* One change to a query: either `edit` or `handle`. */
struct change {
    struct catalog_entry *owner;
    targets whose;
    cl_uint query;
    void (*edit)(const struct change *change, struct reply *reply);
    cl_int (*handle)(struct request request);
    void (*custom)(struct reply *reply);
    const void *bytes; /* change_add() copies them */
    size_t size;
    cl_ulong numbers[2];
};
void change_add(struct change change);

/* One function with one change in front of it. */
struct interception {
    void (*handle)(struct api_call *call);
    void (*custom)(struct api_call *call);
    const char *parameter; /* if not NULL, functions without it are left alone */
    uintptr_t number;
    cl_int codes[2];

    struct catalog_entry *owner;
    const struct function *function;
    void (*below)(void);
    unsigned only_call;
    _Atomic unsigned call_count;
};
void interception_add(const char *pattern, struct interception interception);
/* What to hand out for a function of an extension, which the driver or a fault has at that address. */
void *intercept_entry_point(const char *name, void *address);

cl_int CL_API_CALL layer_platform_info(cl_platform_id platform, cl_platform_info query, size_t value_size, void *value,
                                       size_t *size_ret);
cl_int CL_API_CALL layer_device_info(cl_device_id device, cl_device_info query, size_t value_size, void *value,
                                     size_t *size_ret);

#endif
