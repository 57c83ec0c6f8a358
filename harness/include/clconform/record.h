/* The cached answers of a platform or a device. Each query is read once, with guard bytes, and validated.

   A required answer that is refused, malformed or fatal to the driver has one finding, which check_answer() records.
   Any other test that asks for it is blocked by that finding, unless the driver has said that the answer is empty.
   Use records only on the thread that the test began on. */
#ifndef CLCONFORM_RECORD_H
#define CLCONFORM_RECORD_H

#include "clconform/declare.h"
#include "clconform/names.h"
#include "clconform/registry.h"

struct record {
    enum query_owner owner;
    cl_platform_id platform;
    cl_device_id device; /* NULL in a platform's record */
};

const struct record *platform_record(cl_platform_id platform);
const struct record *device_record(cl_device_id device); /* a sub-device's record lasts until the test ends */

struct device_list {
    const cl_device_id *items;
    size_t count;
};

/* Every root device, custom ones included, whichever the user selected. CL_SUCCESS or CL_BLOCKED. */
cl_int platform_devices(cl_platform_id platform, struct device_list *devices);

/* Whether a query has to answer, by the version and the extensions. It blocks the test where those are unknown. */
enum requirement record_requirement(const struct record *record, cl_uint query);

/* Reading answers. Each gives CL_SUCCESS; CL_BLOCKED if a required answer is unusable; or, for an unusable answer that
   nothing requires, an error code. On failure the output is zero or empty. A test may go on to other queries.
   Where the requirement is unclear, CL_BLOCKED fails nothing: a test that stops there is skipped. */

struct answer {
    const void *bytes; /* aligned for any type */
    size_t size;
    size_t count; /* of elements */
};
struct u32_list {
    const cl_uint *items;
    size_t count;
};
struct name_version_list {
    const cl_name_version *items; /* each name is terminated */
    size_t count;
};

cl_int record_answer(const struct record *record, cl_uint query, struct answer *answer);
cl_int record_number(const struct record *record, cl_uint query, cl_ulong *value); /* any scalar, widened */
cl_int record_string(const struct record *record, cl_uint query, const char **string);
cl_int record_u32_list(const struct record *record, cl_uint query, struct u32_list *list);
cl_int record_name_versions(const struct record *record, cl_uint query, struct name_version_list *list);

cl_ulong answer_element(struct answer answer, size_t index); /* of an array of numbers, widened */
bool u32_list_has(struct u32_list list, cl_uint value);
const char *answer_text(const struct record *record, cl_uint query); /* tokens and bits by name */
const char *query_name(const struct record *record, cl_uint query);

/* Whether the answer is usable. It neither blocks the test nor records anything. */
bool record_has_answer(const struct record *record, cl_uint query);

/* Records, as this test's checks, that a required query answers, that its size fits its type, that all of it was
   written and that its strings end. Gives record_has_answer(). */
bool check_answer(const struct record *record, cl_uint query);

/* Facts. Where one cannot be known, the test is blocked and ends there, as at a failed test_error(), since its
   later checks would rest on a guess. In a callback or a clean-up function, the result is zero, false or empty. */

cl_version record_version(const struct record *record); /* major and minor; from the string, else the numeric query */
bool record_is_embedded(const struct record *record);
const struct name_set *record_extensions(const struct record *record);    /* as listed, with revisions where given */
bool record_has_extension(const struct record *record, const char *name); /* listed, or assumed by the baseline */
cl_version record_extension_revision(const struct record *record, const char *name); /* 0 if unknown */
bool record_meets(const struct record *record, const char *dependency_expression);

/* The harness raises these where it cannot tell the version or the profile; tests use them for the strict format. */
DECLARE_RULE(version_format);
DECLARE_RULE(profile_known);

cl_version device_version(cl_device_id device);
cl_version device_c_version(cl_device_id device); /* CL_DEVICE_OPENCL_C_VERSION; 0 without an OpenCL C compiler */
bool device_is_embedded(cl_device_id device);
bool device_has_extension(cl_device_id device, const char *name);
cl_platform_id device_platform(cl_device_id device);
cl_device_type device_type(cl_device_id device);
const char *device_type_name(cl_device_id device); /* "cpu", "gpu", "accelerator", "custom" or "unknown" */
bool device_is_available(cl_device_id device);
cl_uint device_compute_units(cl_device_id device);
const struct name_set *device_il_versions(cl_device_id device); /* such as "SPIR-V" with version 1.2, once a version */
const char *device_gpu_target(cl_device_id device);
/* Any scalar as a fact: 0 where nothing requires the query. */
cl_ulong device_fact(cl_device_id device, cl_uint query);

cl_int device_number(cl_device_id device, cl_uint query, cl_ulong *value);
cl_int device_string(cl_device_id device, cl_uint query, const char **string);
cl_int device_u32_list(cl_device_id device, cl_uint query, struct u32_list *list);

#endif
