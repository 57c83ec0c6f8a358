/* The drivers and layers that the ICD loader loads. Workers inherit a choice through the loaders' own variables. */
#ifndef CLCONFORM_DRIVERS_H
#define CLCONFORM_DRIVERS_H

#include "run.h"

/* Hides every driver but this one, which is a library or an .icd file that names one. Gives the library, or NULL and a
   message. The caller frees both. */
char *use_only_driver(const char *library_or_icd_file, char **error);

/* Each loader heeds only some of these, so a driver is always shown in the way that it was found. */
enum driver_source { FROM_VENDOR_FOLDER, FROM_OCL_ICD_VENDORS, FROM_OCL_ICD_FILENAMES };

struct driver {
    char *library;
    char *named_by; /* a file or a variable */
    enum driver_source source;
    bool shown;
};

struct drivers {
    ARRAY_OF(struct driver) list;
    char *folder; /* temporary; it stands in for the vendor folder */
};

/* Finds what a loader would load now. */
void drivers_list(struct drivers *drivers);
/* The same, ready for drivers_apply(). It fails if it cannot make the temporary folder. */
bool drivers_find(struct drivers *drivers);
/* From now on, a new worker's loader sees only those that are `shown`. */
bool drivers_apply(const struct drivers *drivers);
void drivers_free(struct drivers *drivers);

/* The .lay files of the system; and the libraries that those and OPENCL_LAYERS name, from the driver outwards. */
string_list layer_files(void);
string_list layer_libraries(void);

struct hidden_layers {
    char *listed;
    char *folder;
};

/* After drivers_find(). Until layers_restore(), a new worker's loader sees no layer. */
struct hidden_layers layers_hide(const struct drivers *drivers);
void layers_restore(struct hidden_layers hidden);

#endif
