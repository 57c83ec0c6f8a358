/* Parsers for the text that drivers return, and sets of names. */
#ifndef CLCONFORM_NAMES_H
#define CLCONFORM_NAMES_H

#include "clconform/opencl.h"

/* Reads "<prefix> <major>.<minor>" from the start of a string. On success `rest` points after the minor number. */
bool version_parse(const char *string, const char *prefix, cl_version *version, const char **rest);

/* The same version with its patch number cleared. */
cl_version version_without_patch(cl_version version);

/* Reads one word of CL_DEVICE_IL_VERSION, "<prefix>_<major>.<minor>". */
bool il_version_parse(const char *word, size_t *prefix_length, cl_version *version);

struct listed_name {
    char *name;
    cl_version version; /* 0 where the driver gave none */
};

/* Names in the driver's order, repeats included. Look-ups match whole names and take constant time. A zeroed set is
   empty. */
struct name_set {
    struct listed_name *items;
    size_t count;
    size_t capacity;
    struct string_map *index;
};

void name_set_add(struct name_set *set, const char *name, size_t length, cl_version version);
/* Adds each non-empty piece of `list` between any of the `separators`. */
void name_set_split(struct name_set *set, const char *list, const char *separators);
/* The first item of that name, or NULL. */
const struct listed_name *name_set_find(const struct name_set *set, const char *name);
bool name_set_has(const struct name_set *set, const char *name);
void name_set_free(struct name_set *set);

/* Evaluates a dependency expression of the registry: names joined by + (and) and , (or), left to right, with
   parentheses. "CL_VERSION_1_2" holds from that version on; `has_extension` decides any other name. NULL and ""
   hold, and a malformed expression does not. */
bool dependency_holds(const char *expression, cl_version version,
                      bool (*has_extension)(const void *data, const char *name), const void *data);

/* The GPU that a device name stands for, in lower case, such as "mali-g76" or "adreno-750"; "adreno" for one of no
   known model; else "unknown". The string is static. */
const char *gpu_target(const char *device_name);
/* The architecture of such a target, such as "bifrost"; else "unknown". */
const char *gpu_architecture(const char *target);

#endif
