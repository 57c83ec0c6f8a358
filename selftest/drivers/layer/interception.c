/* Interception of any function by its name.

   Every parameter of OpenCL is an integer or a pointer. On the 64-bit hosts that run this layer each takes one word,
   and a caller removes what it passed, so one function of MOST_PARAMETERS words can stand in for all. */
#define _POSIX_C_SOURCE 200809L
#include <fnmatch.h>
#include <string.h>

#include "internal.h"

struct function {
    const char *name;
    bool returns_code;
    const char *parameters;
    void *entry; /* in layer_dispatch; NULL for a function of an extension */
};

#define CORE(name, returns_code, parameters) { #name, returns_code, parameters, &layer_dispatch.name },
#define EXTENSION(name, returns_code, parameters) { #name, returns_code, parameters, NULL },
static const struct function functions[] = {
#include "generated/functions.inc"
};

#define SIXTEEN(item, high)                                                                                      \
    item(high##0), item(high##1), item(high##2), item(high##3), item(high##4), item(high##5), item(high##6),     \
        item(high##7), item(high##8), item(high##9), item(high##a), item(high##b), item(high##c), item(high##d), \
        item(high##e), item(high##f)
#define WORD(name) uintptr_t name
#define ITSELF(name) name
typedef uintptr_t (*word_function)(SIXTEEN(WORD, w));

enum { MOST_INTERCEPTIONS = 256 };
static struct interception interceptions[MOST_INTERCEPTIONS];
static size_t interception_count;
static size_t newest_from; /* the first that the newest interception_add() made */

static int position_of(const struct function *function, const char *parameter)
{
    int position = 0;
    for (const char *at = function->parameters; *at; position++) {
        size_t length = strcspn(at, " ");
        if (length == strlen(parameter) && memcmp(at, parameter, length) == 0)
            return position;
        at += length + (at[length] == ' ');
    }
    return -1;
}

bool has_argument(const struct api_call *call, const char *parameter)
{
    return position_of(call->interception->function, parameter) >= 0;
}

uintptr_t *argument(struct api_call *call, const char *parameter)
{
    int position = position_of(call->interception->function, parameter);
    if (position < 0)
        layer_fail("the function has no such parameter", parameter);
    return &call->arguments[position];
}

void call_below(struct api_call *call)
{
    struct api_call passed = *call;
    if (has_argument(call, "errcode_ret"))
        *argument(&passed, "errcode_ret") = (uintptr_t)&call->error;
    const uintptr_t *w = passed.arguments;
    call->error = CL_SUCCESS;
    uintptr_t result = ((word_function)call->interception->below)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8],
                                                                  w[9], w[10], w[11], w[12], w[13], w[14], w[15]);
    if (call->interception->function->returns_code)
        call->error = (cl_int)result;
    else
        call->result = (void *)result;
}

static uintptr_t enter(struct interception *interception, struct api_call *call)
{
    call->interception = interception;
    call->function = interception->function->name;
    if (interception->only_call && ++interception->call_count != interception->only_call)
        call_below(call);
    else
        interception->handle(call);
    if (interception->function->returns_code)
        return (uintptr_t)call->error;
    cl_int *code = has_argument(call, "errcode_ret") ? ARGUMENT(call, cl_int *, "errcode_ret") : NULL;
    if (code)
        *code = call->error;
    return (uintptr_t)call->result;
}

/* C has no closures, so each interception gets a function of its own. The indices are octal. */
#define STAND_IN(index)                                                                                 \
    static uintptr_t stand_in_##index(SIXTEEN(WORD, w))                                                 \
    {                                                                                                   \
        return enter(&interceptions[index], &(struct api_call){ .arguments = { SIXTEEN(ITSELF, w) } }); \
    }
#define STAND_IN_NAME(index) stand_in_##index,
/* clang-format off */
#define EIGHT(item, high) item(high##0) item(high##1) item(high##2) item(high##3) \
                         item(high##4) item(high##5) item(high##6) item(high##7)
#define EVERY_INDEX(item) SIXTY_FOUR(item, 00) SIXTY_FOUR(item, 01) SIXTY_FOUR(item, 02) SIXTY_FOUR(item, 03)
#define SIXTY_FOUR(item, high) EIGHT(item, high##0) EIGHT(item, high##1) EIGHT(item, high##2) EIGHT(item, high##3) \
                               EIGHT(item, high##4) EIGHT(item, high##5) EIGHT(item, high##6) EIGHT(item, high##7)
EVERY_INDEX(STAND_IN)
static const word_function stand_ins[MOST_INTERCEPTIONS] = { EVERY_INDEX(STAND_IN_NAME) };
/* clang-format on */

/* Puts the interception in front of the function at that address. */
static void put_in_front(struct interception *interception, void *address)
{
    memcpy(&interception->below, address, sizeof interception->below);
    if (interception->below)
        memcpy(address, &stand_ins[interception - interceptions], sizeof *stand_ins);
}

void interception_add(const char *pattern, struct interception interception)
{
    newest_from = interception_count;
    interception.owner = catalog_current();
    for (const struct function *function = functions; function != functions + COUNT(functions); function++) {
        if (fnmatch(pattern, function->name, 0) != 0 ||
            (interception.parameter && position_of(function, interception.parameter) < 0))
            continue;
        if (interception_count == MOST_INTERCEPTIONS)
            layer_fail("too many functions are intercepted", pattern);
        interception.function = function;
        interceptions[interception_count++] = interception;
        if (function->entry)
            put_in_front(&interceptions[interception_count - 1], function->entry);
    }
    if (newest_from == interception_count)
        layer_fail("no function of the registry has this name, and the parameter if one is named", pattern);
}

void only_call(unsigned ordinal)
{
    for (size_t i = newest_from; i < interception_count; i++)
        interceptions[i].only_call = ordinal;
}

void *intercept_entry_point(const char *name, void *address)
{
    for (size_t i = 0; name && i < interception_count; i++) {
        if (!interceptions[i].function->entry && strcmp(interceptions[i].function->name, name) == 0)
            put_in_front(&interceptions[i], &address);
    }
    return address;
}
