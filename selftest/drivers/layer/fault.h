/* What a file in selftest/faults includes. A fault's body runs once, when the layer loads, and says what to change:

       FAULT(parameter_size_one_short, .expect = "limit_minimum/CL_DEVICE_MAX_PARAMETER_SIZE")
       {
           set_size(DEVICES, CL_DEVICE_MAX_PARAMETER_SIZE, 1023);
       }

   CLCONFORM_FAULT=name[,name...] selects. Changes apply in that order, each to the result of those before it.
   selftest/test_faults.py runs each fault on the null driver, or, if its tests need more, on PoCL and `fixed`. */
#ifndef FAULT_H
#define FAULT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "layer_tokens.h"

/* The strings are lists of words with spaces between them. */
struct fault {
    const char *name;
    bool legal;
    bool fixture;
    void (*apply)(void);
    const char *expect;    /* every finding that it must yield, by id or glob; no other may appear */
    const char *on;        /* faults to apply first; their environment is inherited, their `expect` is not */
    const char *tests;     /* the tests to run; without it, those that only query, and BASIC_TESTS of test_faults.py */
    const char *arguments; /* more for the command line */
    const char *environment; /* NAME=VALUE settings, with semicolons between them */
    const char *control;     /* applied in the control run alone, to hide the bugs of a part that `on` replaces */
    const char *left_out;    /* "5 6: REASON", for the major releases of PoCL that cannot show it; never 3 */
    int exit_status;         /* only where it is not 1 for an error and 0 otherwise */
};

#define TWO_DEVICES "POCL_DEVICES=pthread basic;NULL_DRIVER_TWO_DEVICES=1"

void fault_register(const struct fault *fault);

#define DEFINE_FAULT_(id, ...)                                                                  \
    static void apply_##id(void);                                                               \
    __attribute__((constructor)) static void register_##id(void)                                \
    {                                                                                           \
        static const struct fault declared = { .name = #id, .apply = apply_##id, __VA_ARGS__ }; \
        fault_register(&declared);                                                              \
    }                                                                                           \
    static void apply_##id(void)

#define FAULT(...) DEFINE_FAULT_(__VA_ARGS__, .legal = false)
/* A driver that is odd but right, so it must yield no error; `expect` may name warnings. Others build on it with `on`.
 */
#define LEGAL(...) DEFINE_FAULT_(__VA_ARGS__, .legal = true)

/* A driver that only a test in selftest/cli/test_*.py runs on, and judges for itself. */
#define FIXTURE(...) DEFINE_FAULT_(__VA_ARGS__, .fixture = true)

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define VERSION(major, minor, patch) CL_MAKE_VERSION(major##U, minor##U, patch##U)

/* Whose answers change: any of these, joined with |. A sub-device goes with its root device. */
typedef unsigned targets;
#define PLATFORM 1U
#define DEVICE(index) (2U << (index))
#define DEVICES (~(PLATFORM | OBJECTS))
/* Every other object, in whichever clGet*Info has the query, those of extensions included. */
#define OBJECTS (1U << 31)

/* Answers. The layer keeps to the calling protocol for them, and copies what it is given. */
void set_bytes(targets whose, cl_uint query, const void *bytes, size_t size);
void set_uint(targets whose, cl_uint query, cl_uint value);   /* also cl_bool, cl_version and tokens */
void set_ulong(targets whose, cl_uint query, cl_ulong value); /* also bit-fields */
void set_size(targets whose, cl_uint query, size_t value);
void set_string(targets whose, cl_uint query, const char *value);
void set_empty(targets whose, cl_uint query);
#define SET_ARRAY(whose, query, type, ...) \
    set_bytes(whose, query, (const type[]){ __VA_ARGS__ }, sizeof((const type[]){ __VA_ARGS__ }))
void change_bits(targets whose, cl_uint query, cl_bitfield set, cl_bitfield clear);
void add_to(targets whose, cl_uint query, cl_long amount); /* to a number or handle, or an array's last 8 bytes */
void resize(targets whose, cl_uint query, size_t size);    /* cuts the answer short, or pads it with zeros */
void refuse(targets whose, cl_uint query);                 /* with CL_INVALID_VALUE */
void refuse_with(targets whose, cl_uint query, cl_int error);

/* Lists. Adding appends, even a repeat. A list that is refused stays so. */
void add_word(targets whose, cl_uint query, const char *word); /* in a string; built-in kernels get their semicolon */
void remove_word(targets whose, cl_uint query, const char *word);
void add_name(targets whose, cl_uint query, const char *name, cl_version version); /* in a cl_name_version array */
void remove_name(targets whose, cl_uint query, const char *name);
/* The string and the versioned array together, and never twice. Under `fixed`, the platform lists by itself whatever
   all of its devices do. */
void add_extension(targets whose, const char *name, cl_version revision);
void remove_extension(targets whose, const char *name);

/* Any other change to an answer. */
struct reply {
    cl_platform_id platform; /* NULL in a device's reply */
    cl_device_id device;     /* NULL in a platform's */
    cl_uint query;
    cl_int error;
    unsigned char *bytes; /* a zero follows them */
    size_t size;
    struct api_call *call; /* for OBJECTS, whose platform and device are NULL: ARGUMENT(call, cl_mem, "memobj") */
};
void edit_reply(targets whose, cl_uint query, void (*edit)(struct reply *reply));
/* The answer after every change, interceptions aside. The caller frees `bytes`. */
struct reply read_reply(cl_platform_id platform, cl_device_id device, cl_uint query);
void reply_resize(struct reply *reply, size_t size);
void reply_set(struct reply *reply, const void *bytes, size_t size);
bool reply_has_word(const struct reply *reply, const char *word);
void reply_add_word(struct reply *reply, const char *word);
const cl_name_version *reply_find_name(const struct reply *reply, const char *name);
void reply_add_name(struct reply *reply, const char *name, cl_version version);

/* Breaches of the calling protocol. The newest interception of a query gets its calls, and may pass them to serve(). */
struct request {
    cl_platform_id platform;
    cl_device_id device;
    cl_uint query;
    size_t value_size;
    void *value;
    size_t *size_ret;
    struct api_call *call; /* for OBJECTS */
};
#define EVERY_QUERY 0xFFFFFFFFU
void intercept(targets whose, cl_uint query, cl_int (*handle)(struct request request));
cl_int serve(struct request request);
size_t served_size(struct request request); /* of the whole answer; 0 if it is refused */

_Noreturn void crash(void);
_Noreturn void hang(void);

/* Entry points of extensions. */
void supply_function(const char *name, void (*function)(void));
void supply_stub(const char *name); /* a function that gives CL_INVALID_OPERATION */
void hide_function(const char *name);

/* Calls of any function, core or extension. `functions` is a name or a glob, such as "clEnqueue*Buffer". Parameters
   have the registry's names, which generated/functions.inc lists. These mark the fault as fired by themselves. */
#define ANY_ERROR 1
void change_error(const char *functions, cl_int from, cl_int to); /* to CL_SUCCESS: it accepts what it must refuse */
void fail_call(const char *functions, cl_int error);              /* the driver is not asked */
void skip_call(const char *functions);                            /* succeeds idly; a command becomes a marker */
void set_argument(const char *functions, const char *parameter, uintptr_t value);
void add_to_argument(const char *functions, const char *parameter, intptr_t amount);
void ignore_wait_list(const char *functions);
void crash_in(const char *functions);
void hang_in(const char *functions);
/* Limits the newest of these changes to one call of each function, counted from 1 in each process. */
void only_call(unsigned ordinal);

/* Any other change to a call. The handler may change arguments, use call_below(), and change `error` and `result`. */
enum { MOST_PARAMETERS = 16 };
struct api_call {
    const char *function;
    uintptr_t arguments[MOST_PARAMETERS];
    cl_int error; /* is returned, or stored in errcode_ret */
    void *result; /* of a function that returns an object or a pointer */
    const struct interception *interception;
};
void intercept_calls(const char *functions, void (*handle)(struct api_call *call));
void call_below(struct api_call *call);
void skip_below(struct api_call *call); /* what skip_call() does */
bool has_argument(const struct api_call *call, const char *parameter);
uintptr_t *argument(struct api_call *call, const char *parameter); /* to change one */
/* To read one. The bits beyond its type are undefined. */
#define ARGUMENT(call, type, parameter) ((type)*argument(call, parameter))

/* The same with types, for any entry of the dispatch table. HOOK(clFinish, my_finish) goes in a fault's body. my_finish
   calls FIRED(clFinish) when it misbehaves, and below.clFinish for the driver. One run takes one hook of an entry from
   each file. */
__attribute__((unused)) static cl_icd_dispatch below;
#define HOOK(entry, function) \
    (hook_claim(&below.entry), below.entry = layer_dispatch.entry, layer_dispatch.entry = (function))
#define FIRED(entry) hook_fired(&below.entry)

extern cl_icd_dispatch layer_dispatch;
void hook_claim(const void *slot);
void hook_fired(const void *slot);

#endif
