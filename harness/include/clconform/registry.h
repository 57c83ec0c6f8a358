/* What the Khronos registry and the specification's tables say about queries, tokens and extensions. */
#ifndef CLCONFORM_REGISTRY_H
#define CLCONFORM_REGISTRY_H

#include "clconform/opencl.h"

struct token {
    const char *name;
    cl_ulong value;
    const char *extension; /* that adds it; NULL for a core token */
};

/* The named values, or named bits, of one C type. */
struct token_group {
    const char *type; /* "cl_device_fp_config" */
    const struct token *tokens;
    size_t count;
};

enum query_owner { OF_PLATFORM, OF_DEVICE };

enum value_type {
    VALUE_BOOL,
    VALUE_NUMBER,         /* unsigned, of element_size bytes */
    VALUE_BITS,           /* with `tokens` */
    VALUE_TOKEN,          /* with `tokens` */
    VALUE_VERSION,        /* cl_version */
    VALUE_HANDLE,         /* cl_platform_id or cl_device_id */
    VALUE_STRING,         /* char[], so is_array with elements of one byte */
    VALUE_NAME_VERSION,   /* cl_name_version */
    VALUE_STRING_POINTER, /* const char * */
    VALUE_BYTES,          /* a UUID, or a structure whose every byte counts */
    VALUE_OPAQUE,         /* a structure or union that a driver may fill only in part */
};

/* An extension that adds a query or a function. */
struct provider {
    const char *extension;
    cl_version since_revision; /* 0: from its first revision */
    bool unclear;              /* its text does not plainly say that every driver which lists it has this */
};

enum requirement {
    NOT_REQUIRED,     /* nothing provides it, though a driver may answer all the same */
    PERHAPS_REQUIRED, /* provided by an extension whose text or revision leaves room for a refusal: a warning */
    REQUIRED,
};

/* How firmly a listed extension promises the query or function. `listed_revision` is 0 where the driver gives none. */
enum requirement provider_requirement(const struct provider *provider, cl_version listed_revision);

/* One row for each value of cl_platform_info and cl_device_info. */
struct query {
    const char *name; /* the oldest core name, else the extension's: it is part of finding ids, so it never changes */
    cl_uint id;
    enum query_owner owner;
    const char *c_type; /* as the specification writes it, such as "size_t[]" */
    enum value_type type;
    size_t element_size; /* 0 where no public text gives the type: any size is then taken, as VALUE_OPAQUE */
    bool is_array;
    const struct token_group *tokens;
    cl_version core_since; /* 0: in no core version */
    const struct provider *providers;
    size_t provider_count;
    bool varies; /* may differ between two calls */
    const char *spec;
};

struct extension_function {
    const char *name;
    struct provider provider;
    const char *depends; /* a further dependency expression, or NULL */
};

struct extension {
    const char *name;
    cl_version revision; /* the latest that the registry knows; 0 if it gives none */
    const char *depends; /* a dependency expression, or NULL */
    bool experimental;
    const struct extension_function *functions; /* those a driver must give out: none that only a loader has */
    size_t function_count;
    const char *spec;
};

/* Look-ups give NULL for what the registry lacks. */
const struct query *registry_queries(enum query_owner owner, size_t *count); /* ordered by id */
const struct query *registry_query(enum query_owner owner, cl_uint id);
const struct extension *registry_extensions(size_t *count); /* ordered by name */
const struct extension *registry_extension(const char *name);
const struct token_group *registry_tokens(const char *type);
const struct token *token_find(const struct token_group *group, cl_ulong value); /* `group` may be NULL */
const char *error_name(cl_int code);
cl_int error_code(const char *name); /* 0 if there is none */

/* For a replay: from now on, a query's element_size is what it is on such a host. Pointers keep this host's size. */
void registry_size_types_for(size_t pointer_size, size_t ulong_alignment);

/* The newest version of OpenCL that the tables know. */
cl_version registry_newest_version(void);

#endif
