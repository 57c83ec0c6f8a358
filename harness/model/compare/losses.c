#include "losses.h"

#include "allocate.h"
#include "buffer.h"
#include "clconform/names.h"
#include "matching.h"
#include "string_map.h"

#include <string.h>

#define DIGITS "0123456789"
#define NAME_IS(query, ...) glob_among((const char *const[]){ __VA_ARGS__, NULL }, (query)->name)

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static uint64_t number_of(const json_t *value)
{
    if (json_is_integer(value))
        return json_integer_value(value) > 0 ? (uint64_t)json_integer_value(value) : 0;
    if (json_is_real(value))
        return json_real_value(value) > 0 && json_real_value(value) < 0x1p63 ? (uint64_t)json_real_value(value) : 0;
    return json_is_true(value) ? 1 : strtoull(text_of(value), NULL, 10);
}

static uint64_t version_of(const char *text)
{
    enum { PARTS = 3, BITS_OF_A_PART = 20 };
    uint64_t version = 0;
    text += strcspn(text, DIGITS);
    for (int part = 0; part < PARTS; part++) {
        size_t digits = strspn(text, DIGITS);
        version = version << BITS_OF_A_PART | (digits ? strtoull(text, NULL, 10) % (1U << BITS_OF_A_PART) : 0);
        text = text[digits] == '.' ? text + digits + 1 : "";
    }
    return version;
}

bool version_is_lower(const char *before, const char *after)
{
    return version_of(after) < version_of(before);
}

/* By number, since one release may have a name for a bit that another has not. */
static uint64_t bits_of(const struct query *query, const json_t *value)
{
    uint64_t bits = json_is_string(value) ? 0 : number_of(value);
    struct name_set names = { 0 };
    name_set_split(&names, text_of(value), " |");
    FOR_EACH (const struct listed_name, item, names) {
        bits |= strtoull(item->name, NULL, 0);
        for (size_t i = 0; query->tokens && i < query->tokens->count; i++)
            bits |= strings_equal(query->tokens->tokens[i].name, item->name) ? query->tokens->tokens[i].value : 0;
    }
    name_set_free(&names);
    return bits;
}

static bool loses_bits(const struct query *query, const json_t *before, const json_t *after)
{
    uint64_t old = bits_of(query, before);
    uint64_t now = bits_of(query, after);
    if (NAME_IS(query, "*_REQUIRED_*"))
        return before && (now & ~old);
    uint64_t drawbacks = NAME_IS(query, "*_FP_CONFIG") ? CL_FP_SOFT_FLOAT : 0;
    return !NAME_IS(query, "CL_DEVICE_TYPE", "*_BITFIELD_*") && (old & ~now & ~drawbacks);
}

static void add_item(struct string_map *items, const struct query *query, const json_t *item)
{
    /* Of a feature or a kernel there is one version, and of a language there are several. */
    bool by_name = query->type == VALUE_NAME_VERSION && !NAME_IS(query, "*_ALL_VERSIONS", "*_ILS_*");
    const char *text = text_of(item);
    char *key = json_is_string(item) ? copy_bytes(text, strcspn(text, by_name ? " " : ""))
                                     : format_string("%llu", (unsigned long long)number_of(item));
    if (!strings_equal(key, "0"))
        string_map_add_new(items, key);
    free(key);
}

static struct string_map items_of(const struct query *query, const json_t *list)
{
    struct string_map items = { 0 };
    for (size_t i = 0; i < json_array_size(list); i++)
        add_item(&items, query, json_array_get(list, i));
    struct name_set names = { 0 };
    name_set_split(&names, text_of(list), " \t\r\n;");
    FOR_EACH (const struct listed_name, name, names)
        string_map_add_new(&items, name->name);
    name_set_free(&names);
    return items;
}

static bool loses_items(const struct query *query, const json_t *before, const json_t *after)
{
    struct string_map old = items_of(query, before);
    struct string_map now = items_of(query, after);
    bool loses = false;
    FOR_EACH_KEY (item, old)
        loses |= !string_map_find(&now, item->key);
    string_map_free(&old);
    string_map_free(&now);
    return loses;
}

static bool lowers_numbers(const json_t *before, const json_t *after)
{
    bool lowers = !json_is_array(before) && number_of(after) < number_of(before);
    for (size_t i = 0; i < json_array_size(before); i++)
        lowers |= number_of(json_array_get(after, i)) < number_of(json_array_get(before, i));
    return lowers;
}

static bool loses_capability(const struct query *query, const json_t *before, const json_t *after)
{
    if (NAME_IS(query, "*_PROFILE"))
        return strings_equal(text_of(before), "FULL_PROFILE");
    if (query->type == VALUE_VERSION ||
        NAME_IS(query, "CL_PLATFORM_VERSION", "CL_DEVICE_VERSION", "*_OPENCL_C_VERSION"))
        return !NAME_IS(query, "*_IP_VERSION_*") && version_is_lower(text_of(before), text_of(after));
    if (query->type == VALUE_BOOL)
        return NAME_IS(query, "*_SUPPORT*", "*_AVAILABLE", "*_FORWARD_PROGRESS", "*_OVERLAP_*", "*_UNLOADABLE*") &&
               number_of(before) && !number_of(after);
    if (query->type == VALUE_BITS && !query->is_array)
        return loses_bits(query, before, after);
    /* These say what a device is, or what it cannot do. The lists of extensions are compared name by name. */
    if (NAME_IS(query, "*_PARTITION_TYPE", "*_PARTITION_STYLE_*", "*_ASSUME_LINEAR_*", "CL_DEVICE_EXTENSIONS*",
                "CL_PLATFORM_EXTENSIONS*"))
        return false;
    bool is_list = query->type == VALUE_STRING ? NAME_IS(query, "*_IL_VERSION", "*_SPIR_VERSIONS", "*_BUILT_IN_KERNELS")
                                               : query->is_array && query->type != VALUE_BYTES &&
                                                     query->type != VALUE_OPAQUE && query->type != VALUE_HANDLE;
    return is_list && loses_items(query, before, after);
}

enum loss_kind loss_between(const struct query *query, const json_t *before, const json_t *after)
{
    if (!query || query->varies)
        return NOTHING_LOST;
    if (query->type == VALUE_NUMBER &&
        NAME_IS(query, "*_MAX_*", "*_MEM_SIZE", "*_PRINTF_BUFFER_SIZE", "*_ADDRESS_BITS"))
        return lowers_numbers(before, after) ? LOWERED_LIMIT : NOTHING_LOST;
    return loses_capability(query, before, after) ? LOST_CAPABILITY : NOTHING_LOST;
}
