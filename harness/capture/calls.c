/* The names that a capture gives to functions, questions, manners and handles. */
#include "format.h"
#include "matching.h"

#include <inttypes.h>
#include <string.h>

const char *function_name(enum captured_function function)
{
    static const char *const names[CALL_FUNCTION_COUNT] = {
        [CALL_NONE] = "",
        [CALL_PLATFORM_IDS] = "clGetPlatformIDs",
        [CALL_DEVICE_IDS] = "clGetDeviceIDs",
        [CALL_PLATFORM_INFO] = "clGetPlatformInfo",
        [CALL_DEVICE_INFO] = "clGetDeviceInfo",
        [CALL_ADDRESS] = "clGetExtensionFunctionAddress",
        [CALL_ADDRESS_FOR_PLATFORM] = "clGetExtensionFunctionAddressForPlatform",
        [CALL_EXIT] = "exit",
    };
    return names[function];
}

enum captured_function captured_function_named(const char *name)
{
    enum captured_function function = CALL_FUNCTION_COUNT - 1;
    while (function != CALL_NONE && !strings_equal(name, function_name(function)))
        function--;
    return function;
}

bool is_listing(enum captured_function function)
{
    return function == CALL_PLATFORM_IDS || function == CALL_DEVICE_IDS;
}

bool is_query(enum captured_function function)
{
    return function == CALL_PLATFORM_INFO || function == CALL_DEVICE_INFO;
}

static enum query_owner owner_of(const struct captured_call *call)
{
    return call->function == CALL_DEVICE_INFO ? OF_DEVICE : OF_PLATFORM;
}

static const struct query *known_query(const struct captured_call *call)
{
    return is_query(call->function) ? registry_query(owner_of(call), (cl_uint)call->number) : NULL;
}

const struct query *call_type(const struct captured_call *call)
{
    static const struct query handles = { .type = VALUE_HANDLE, .element_size = sizeof(void *), .is_array = true };
    static const struct query presence = { .type = VALUE_BOOL, .element_size = sizeof(cl_bool) };
    static const struct query unknown = { .type = VALUE_OPAQUE };
    if (!is_query(call->function))
        return is_listing(call->function) ? &handles : &presence;
    return known_query(call) ? known_query(call) : &unknown;
}

struct label number_label(uint64_t number)
{
    struct label label;
    snprintf(label.text, sizeof label.text, "0x%" PRIX64, number);
    return label;
}

static const char *only_question(enum captured_function function)
{
    if (function == CALL_PLATFORM_IDS)
        return "platforms";
    return function == CALL_EXIT ? "process" : NULL;
}

struct label question_label(const struct captured_call *call)
{
    const char *name = known_query(call) ? known_query(call)->name : only_question(call->function);
    if (!name && (is_query(call->function) || is_listing(call->function)))
        return number_label(call->number);
    struct label label;
    snprintf(label.text, sizeof label.text, "%s", name ? name : call->name);
    return label;
}

bool question_parse(const char *label, struct captured_call *call)
{
    if (only_question(call->function))
        return strings_equal(label, only_question(call->function));
    if (!is_query(call->function) && !is_listing(call->function))
        return (size_t)snprintf(call->name, sizeof call->name, "%s", label) < sizeof call->name;
    if (starts_with(label, "0x")) {
        call->number = strtoull(label, NULL, 16);
        return strings_equal(label, number_label(call->number).text) &&
               (is_listing(call->function) || call->number <= UINT32_MAX);
    }

    size_t count;
    const struct query *queries = registry_queries(owner_of(call), &count);
    for (size_t i = 0; is_query(call->function) && i < count; i++) {
        call->number = queries[i].id;
        if (strings_equal(label, queries[i].name))
            return true;
    }
    return false;
}

static struct label label_with_outputs(const char *room, bool no_value, bool no_size)
{
    struct label label;
    snprintf(label.text, sizeof label.text, "%s%s%s", room, no_value ? " no-value" : "", no_size ? " no-size" : "");
    return label;
}

struct label manner_label(struct manner manner)
{
    char room[24];
    snprintf(room, sizeof room, "%" PRIu64, manner.room);
    return label_with_outputs(room, manner.no_value, manner.no_size);
}

void describe_call(struct buffer *out, const struct captured_call *call)
{
    buffer_printf(out, "%s for %s", function_name(call->function), question_label(call).text);
    if (is_query(call->function) || is_listing(call->function))
        buffer_printf(out, " (the call \"%s\")", manner_label(call->manner).text);
}

struct label usual_manner_label(struct usual_manner usual)
{
    char room[32] = "size";
    if (!usual.from_size)
        snprintf(room, sizeof room, "%" PRId64, usual.offset);
    else if (usual.offset)
        snprintf(room, sizeof room, "size%+" PRId64, usual.offset);
    return label_with_outputs(room, usual.no_value, usual.no_size);
}

bool usual_manner_parse(const char *label, struct usual_manner *usual)
{
    usual->from_size = starts_with(label, "size");
    usual->offset = strtoll(label + (usual->from_size ? strlen("size") : 0), NULL, 10);
    usual->no_value = strstr(label, "no-value") != NULL;
    usual->no_size = strstr(label, "no-size") != NULL;
    return usual->offset >= (usual->from_size ? INT32_MIN : 0) && usual->offset <= UINT32_MAX &&
           strings_equal(label, usual_manner_label(*usual).text);
}

bool usual_manner_for(struct usual_manner usual, uint64_t size, struct manner *manner)
{
    int64_t room = usual.offset + (usual.from_size ? (int64_t)size : 0);
    *manner = (struct manner){ (uint64_t)room, usual.no_value, usual.no_size };
    return room >= 0;
}

const struct usual_manner *capture_usual_manners(size_t *count)
{
    static const struct usual_manner manners[] = {
        { .no_value = true },
        { .from_size = true },
        { .from_size = true, .offset = sizeof(cl_name_version) + 3 },
        { .from_size = true, .no_size = true },
        { .offset = 1, .no_value = true },
        { .no_value = true, .no_size = true },
        { .from_size = true, .offset = -1 },
        { .offset = 0 },
    };
    *count = ARRAY_COUNT(manners);
    return manners;
}

enum { FOREIGN_STAND_IN = 1, FIRST_STAND_IN = 2, PLACES_IN_A_PLATFORM = MOST_CAPTURED_HANDLES + 1 };

void *stand_in_for(struct place place)
{
    return (void *)((uintptr_t)FIRST_STAND_IN + (uintptr_t)(place.platform * PLACES_IN_A_PLATFORM + place.device + 1));
}

void *foreign_stand_in(void)
{
    return (void *)(uintptr_t)FOREIGN_STAND_IN;
}

bool stand_in_place(const void *handle, struct place *place)
{
    uintptr_t index = (uintptr_t)handle - FIRST_STAND_IN;
    *place = (struct place){ NOWHERE, NOWHERE };
    if (index >= (uintptr_t)MOST_CAPTURED_HANDLES * PLACES_IN_A_PLATFORM)
        return !handle;
    *place = (struct place){ (int)(index / PLACES_IN_A_PLATFORM), (int)(index % PLACES_IN_A_PLATFORM) - 1 };
    return true;
}

json_t *owner_at(const struct capture *capture, struct place place)
{
    if (place.platform == NOWHERE)
        return capture->root;
    json_t *platform = json_array_get(json_object_get(capture->root, "platforms"), (size_t)place.platform);
    return place.device == NOWHERE ? platform
                                   : json_array_get(json_object_get(platform, "devices"), (size_t)place.device);
}

struct capture_host this_host(void)
{
    struct padded {
        char first;
        cl_ulong second;
    };
    const uint16_t one = 1;
    return (struct capture_host){ sizeof(void *), offsetof(struct padded, second), *(const char *)&one == 0 };
}
