/* The one checker of every clGet*Info. A query is a row, which says what the answer must be:

       check_info(sampler_info_source(device, sampler, "a sampler from clCreateSampler"), INFO_ROWS(
           { CL_SAMPLER_CONTEXT, EXPECT(cl_context, context) },
           { CL_SAMPLER_PROPERTIES, EXPECT_EMPTY, .since = "CL_VERSION_3_0" }));

   The checker adds the calling protocol: calls for the size alone, exact, larger and short buffers, NULL pointers,
   guard bytes, fill patterns and an unknown name. Use it only on the thread that the test began on. */
#ifndef CLCONFORM_INFO_H
#define CLCONFORM_INFO_H

#include "clconform/observe.h"

/* The rules of one function, which cite its own passages. */
struct info_rules {
    const struct rule *value;    /* a refused or wrong answer; the subject is the query */
    const struct rule *unclear;  /* a warning in its place, for rows that are `.unclear` */
    const struct rule *protocol; /* the subject is the query and the part, such as CL_MEM_SIZE:short_buffer */
    /* A part with a rule of its own has the query alone as its subject. */
    const struct rule *answers, *accepted, *size, *written, *in_bounds, *short_buffer, *stable;
};

/* The text of a `protocol` rule. */
#define INFO_PROTOCOL_TEXT(object)                                                                                     \
    "A query of " object " stores its whole answer and its size, within any buffer that is large enough, and ignores " \
    "NULL pointers. A short buffer or an unknown name gives CL_INVALID_VALUE."

/* One object, in one state, and the function that queries it. */
struct info_source {
    const char *function;  /* "clGetSamplerInfo" */
    const char *name_type; /* the registry's type of its queries: "cl_sampler_info" */
    const struct info_rules *rules;
    cl_int (*get)(const struct info_source *source, cl_uint query, size_t size, void *value, size_t *size_ret);
    cl_device_id device;   /* whose version and extensions decide a row's `.since` */
    const char *situation; /* "a sampler from clCreateSampler"; the same in every worker */
    const char *variant;   /* NULL, or a word that joins the subject of a wrong value, where each has its own cause */

    /* For `get`. */
    void *object;
    cl_uint index;
    const void *input;
    size_t input_size;
};

/* Defines `name(device, object, situation)`, for a function that takes only the object before the query. */
#define INFO_SOURCE(name, getter, object_type, query_type, ...)                                         \
    static cl_int name##_get(const struct info_source *source, cl_uint query, size_t size, void *value, \
                             size_t *size_ret)                                                          \
    {                                                                                                   \
        return getter(source->object, query, size, value, size_ret);                                    \
    }                                                                                                   \
    static struct info_source name(cl_device_id device, object_type object, const char *situation)      \
    {                                                                                                   \
        static const struct info_rules rules = { __VA_ARGS__ };                                         \
        return (struct info_source){ .function = #getter,                                               \
                                     .name_type = #query_type,                                          \
                                     .rules = &rules,                                                   \
                                     .get = name##_get,                                                 \
                                     .device = device,                                                  \
                                     .situation = situation,                                            \
                                     .object = object };                                                \
    }

enum info_shape { INFO_SCALAR, INFO_ARRAY, INFO_STRING };
enum info_test { INFO_EQUALS, INFO_AT_LEAST, INFO_ANY, INFO_REFUSED };

struct info_row {
    cl_uint query;

    /* Set by an EXPECT macro. */
    enum info_test test;
    enum info_shape shape;
    const char *type;
    size_t element_size;
    const void *value;
    size_t size;
    cl_int error;

    const char *since;   /* a dependency expression, without which the row is left out */
    bool left_out;       /* for any other condition */
    bool varies;         /* may differ between two calls */
    bool only_value;     /* another test makes the other calls for it */
    bool unclear;        /* the text leaves room for another answer, so that is a warning */
    cl_int or_error;     /* a refusal that is legal too */
    const char *name;    /* where the registry's `name_type` lacks the query, or has several names for it */
    struct answer *into; /* gets the answer, for checks of the test's own; `bytes` is NULL if there is none */
};

/* `c_type` decides the size, and how a finding writes the value: tokens and bits by name, and never an address. */
#define EXPECT(c_type, expected) INFO_TYPE_(INFO_EQUALS, INFO_SCALAR, c_type), INFO_VALUE_(c_type, expected)
#define EXPECT_AT_LEAST(c_type, least) INFO_TYPE_(INFO_AT_LEAST, INFO_SCALAR, c_type), INFO_VALUE_(c_type, least)
#define EXPECT_ARRAY(c_type, items, count) \
    INFO_TYPE_(INFO_EQUALS, INFO_ARRAY, c_type), .value = (items), .size = (count) * sizeof(c_type)
#define EXPECT_STRING(string) INFO_TYPE_(INFO_EQUALS, INFO_STRING, char), .value = (string)
#define EXPECT_EMPTY INFO_TYPE_(INFO_EQUALS, INFO_ARRAY, char) /* a size of 0 */
#define EXPECT_ANY(c_type) INFO_TYPE_(INFO_ANY, INFO_SCALAR, c_type)
#define EXPECT_ANY_ARRAY(c_type) INFO_TYPE_(INFO_ANY, INFO_ARRAY, c_type)
#define EXPECT_ANY_STRING INFO_TYPE_(INFO_ANY, INFO_STRING, char)
/* The finding is the query if the driver answers, and QUERY:code if it gives another error. */
#define EXPECT_REFUSAL(code) .test = INFO_REFUSED, .error = (code)

struct info_rows {
    const struct info_row *items;
    size_t count;
};

#define INFO_ROWS(...)                                             \
    ((struct info_rows){ (const struct info_row[]){ __VA_ARGS__ }, \
                         sizeof((const struct info_row[]){ __VA_ARGS__ }) / sizeof(struct info_row) })

/* Checks each row as an isolated step, and yields whether every answer was right. */
#define check_info(source, rows) check_info_at(source, rows, __FILE__, __LINE__)

/* Makes the two calls, which must succeed, and warns unless the count goes up by one and back. Nothing else may be
   using the object. */
#define check_reference_count(source, query, retain, release)                                          \
    do {                                                                                               \
        struct info_source counted_ = (source);                                                        \
        cl_uint count_ = reference_count_(counted_, query, NULL, 0, __FILE__, __LINE__);               \
        if (succeeded(retain, "retaining an object")) {                                                \
            reference_count_(counted_, query, "retain", count_ ? count_ + 1 : 0, __FILE__, __LINE__);  \
            if (succeeded(release, "releasing one of two references"))                                 \
                reference_count_(counted_, query, "retain and a release", count_, __FILE__, __LINE__); \
        }                                                                                              \
    } while (0)

/* The calling protocol for an answer of a platform or a device, whose row comes from the registry. */
#define check_record_protocol(record, query, rules) check_record_protocol_at(record, query, rules, __FILE__, __LINE__)

DECLARE_RULE(query_null_value_ignored);

/* What the macros above use. */
#define INFO_TYPE_(how, form, c_type) .test = (how), .shape = (form), .type = #c_type, .element_size = sizeof(c_type)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type cannot be put in parentheses */
#define INFO_VALUE_(c_type, expected) .value = (c_type[1]){ expected }, .size = sizeof(c_type)
/* Gives the count, or 0. With an `expected` of 0, it need only be positive. */
cl_uint reference_count_(struct info_source source, cl_uint query, const char *after, cl_uint expected,
                         const char *file, int line);
bool check_info_at(struct info_source source, struct info_rows rows, const char *file, int line);
void check_record_protocol_at(const struct record *record, cl_uint query, const struct info_rules *rules,
                              const char *file, int line);

#endif
