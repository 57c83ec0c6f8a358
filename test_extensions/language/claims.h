/* The optional parts of OpenCL C, and whether a device claims them. */
#ifndef CLCONFORM_LANGUAGE_CLAIMS_H
#define CLCONFORM_LANGUAGE_CLAIMS_H

#include "testlib.h"

/* An extension, a feature, or both where they are two names for one thing. */
struct claim {
    const char *extension;
    const char *feature;
    cl_version since;       /* the oldest OpenCL C that can use it */
    cl_version plain_since; /* before this version, the text leaves open whether the extension's macro exists */
    bool in_2_0;            /* OpenCL C 2.0 has the feature without saying so */
    bool has_no_macro;      /* its text has no word on one */
    bool built_only;        /* no sample runs */
    cl_uint query;          /* the extension gives the feature only with this bit of this query */
    cl_bitfield bit;
    bool bit_is_loose; /* no text says that a device with the bit has the feature */
};

/* Each stands after those that its functions may also need. */
extern const struct claim claims[];
extern const size_t claim_count;

/* The name by which the device claims it in its newest OpenCL C, or NULL. */
const char *claimed_as(cl_device_id device, const struct claim *claim);

/* Whether the claim rests on nothing but such a loose bit. */
bool is_claimed_loosely(cl_device_id device, const struct claim *claim);

/* CL_DEVICE_OPENCL_C_FEATURES; empty before OpenCL 3.0. */
struct name_version_list listed_features(cl_device_id device);
const cl_name_version *listed_feature(cl_device_id device, const char *name);

/* The claim that gives the device the basic functions of sub-groups, if any does. */
const struct claim *sub_groups_claim(cl_device_id device);
/* NULL for an extension that adds nothing to the language. */
const struct claim *extension_claim(const char *name);

/* For a test's `exercises`: the extensions of the claims from `first` to `last`, unless they are only built. */
void add_claimed_extensions(struct name_set *extensions, const char *first, const char *last);

#endif
