/* The devices that the tests run on. */
#ifndef CLCONFORM_SELECTION_H
#define CLCONFORM_SELECTION_H

#include "baseline.h"
#include "test_filter.h"

enum { ANY_INDEX = -1 };

/* A device must pass each part that is set. */
struct device_filter {
    string_list items; /* of --device: any one of them */
    int platform_index;
    int device_index; /* counted among the devices that pass the rest */
    cl_device_type type;
    bool first_only;
};

/* The bits for "gpu", "CL_DEVICE_TYPE_GPU" and their like, in any letter case; else 0. */
cl_device_type parse_device_type(const char *word);

bool device_filter_is_set(const struct device_filter *filter);
/* The filter in the user's own terms. The caller frees it. */
char *describe_device_filter(const struct device_filter *filter);

/* Whether this one item of --device fits any device, or might fit one that could not be listed. */
bool item_finds_a_device(const struct run *run, const char *item);

/* Marks the devices and their platforms as selected, and gives the number of devices. */
size_t select_devices(struct run *run, const struct device_filter *filter);

/* Adds a case for each test on each selected target. Those that cannot or must not run are ended at once. */
void plan_cases(struct run *run, const test_list *tests, const struct baseline *baseline);

#endif
