/* Each string of names against its _WITH_VERSION array: extensions, built-in kernels and intermediate languages. */
#include "support/name_lists.h"

#include <string.h>

#define WITH_ARRAYS "OpenCL 3.0 and later, or cl_khr_extended_versioning"

RULE(extension_lists_agree, .level = MUST, .spec = "api#CL_DEVICE_EXTENSIONS_WITH_VERSION", .binds = WITH_ARRAYS,
     .text = "The extension string and the versioned array of extensions hold the same names.");
RULE(extension_array_repeats, .level = MUST, .spec = "api#CL_DEVICE_EXTENSIONS_WITH_VERSION", .binds = WITH_ARRAYS,
     .text = "The versioned array of extensions names each extension once.");
RULE(built_in_kernel_lists_agree, .level = MUST, .spec = "api#CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION",
     .binds = WITH_ARRAYS, .text = "The string and the versioned array of built-in kernels hold the same names.");
RULE(built_in_kernel_array_repeats, .level = MUST, .spec = "api#CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION",
     .binds = WITH_ARRAYS, .text = "The versioned array of built-in kernels names each kernel once.");
RULE(il_lists_agree, .level = MUST, .spec = "api#CL_DEVICE_ILS_WITH_VERSION", .binds = WITH_ARRAYS,
     .text = "The string and the versioned array of intermediate languages hold the same languages and versions.");
RULE(il_array_repeats, .level = MUST, .spec = "api#CL_DEVICE_ILS_WITH_VERSION", .binds = WITH_ARRAYS,
     .text = "The versioned array of intermediate languages has each name with each major and minor version once.");

enum { LONGEST_NAME = CL_NAME_VERSION_MAX_NAME_SIZE - 1 };

struct list_pair {
    cl_uint string_query;
    cl_uint array_query;
    const char *separators;
    const struct rule *agree;
    const struct rule *repeats;
    bool names_are_subjects; /* otherwise the array's query is */
    bool has_versions;       /* the string's words are "<name>_<major>.<minor>" */
};

static void add_with_version(struct name_set *set, const char *name, size_t length, cl_version version)
{
    const char *word =
        text("%.*s_%u.%u", (int)length, name, (unsigned)CL_VERSION_MAJOR(version), (unsigned)CL_VERSION_MINOR(version));
    name_set_add(set, word, strlen(word), 0);
}

/* The string's names as the array can hold them. NULL if a word is malformed, which another rule reports. */
static const struct name_set *names_of_string(const struct list_pair *pair, const char *string)
{
    struct name_set *words = temporary_set();
    struct name_set *names = temporary_set();
    name_set_split(words, string, pair->separators);
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i].name;
        word += strspn(word, BLANKS);
        size_t length = strlen(word);
        while (length > 0 && strchr(BLANKS, word[length - 1]))
            length--;
        cl_version version = 0;
        if (length == 0)
            continue;
        if (pair->has_versions && !il_version_parse(words->items[i].name, &length, &version))
            return NULL;
        length = length < LONGEST_NAME ? length : LONGEST_NAME;
        if (pair->has_versions)
            add_with_version(names, word, length, version);
        else
            name_set_add(names, word, length, 0);
    }
    return names;
}

static const struct name_set *names_of_array(const struct list_pair *pair, struct name_version_list array)
{
    struct name_set *names = temporary_set();
    for (size_t i = 0; i < array.count; i++) {
        const cl_name_version *item = &array.items[i];
        if (pair->has_versions)
            add_with_version(names, item->name, strlen(item->name), item->version);
        else
            name_set_add(names, item->name, strlen(item->name), 0);
    }
    return names;
}

struct side {
    const char *query;
    const struct name_set *names;
};

static const char *subject_of(const struct list_pair *pair, const char *name, const char *array_query)
{
    return pair->names_are_subjects ? name_as_subject(name, array_query) : array_query;
}

static void check_all_in(const struct list_pair *pair, struct side from, struct side other, const char *array_query)
{
    for (size_t i = 0; i < from.names->count; i++) {
        const char *name = from.names->items[i].name;
        if (is_first_of_its_name(from.names, i))
            check_rule(pair->agree, subject_of(pair, name, array_query), name_set_has(other.names, name),
                       text("%s in %s too", quoted(name), other.query), text("it in %s alone", from.query));
    }
}

static int check_pair(const struct record *record, const struct list_pair *pair)
{
    const char *array_query = query_name(record, pair->array_query);
    if (record_requirement(record, pair->array_query) == NOT_REQUIRED)
        return skip_test("%s needs OpenCL 3.0 or cl_khr_extended_versioning", array_query);

    /* A device with the array may be too old for the string, and then has nothing to list. */
    const char *string = "";
    struct name_version_list array;
    if (record_requirement(record, pair->string_query) != NOT_REQUIRED || record_has_answer(record, pair->string_query))
        test_error(record_string(record, pair->string_query, &string), "reading the string");
    test_error(record_name_versions(record, pair->array_query, &array), "reading the versioned array");

    struct side in_string = { query_name(record, pair->string_query), names_of_string(pair, string) };
    struct side in_array = { array_query, names_of_array(pair, array) };
    for (size_t i = 0; i < in_array.names->count; i++) {
        const char *name = in_array.names->items[i].name;
        check_rule(pair->repeats, subject_of(pair, name, array_query), is_first_of_its_name(in_array.names, i),
                   text("%s once in %s", quoted(name), array_query), "a list that repeats it");
    }
    if (!in_string.names)
        return skip_test("%s is malformed, so the two lists cannot be compared", in_string.query);
    if (in_string.names->count == 0 && in_array.names->count == 0)
        check_passed(pair->agree, array_query);
    check_all_in(pair, in_string, in_array, array_query);
    check_all_in(pair, in_array, in_string, array_query);
    return TEST_PASS;
}

static int check_extension_pair(const struct record *record, cl_uint string_query, cl_uint array_query)
{
    return check_pair(record, &(struct list_pair){ string_query, array_query, BLANKS, &rule_extension_lists_agree,
                                                   &rule_extension_array_repeats, .names_are_subjects = true });
}

PLATFORM_TEST(platform_versioned_names, .queries_only = true,
              .summary = "The platform's extension string against its versioned array")
{
    return check_extension_pair(platform_record(platform), CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION);
}

TEST(versioned_names, .queries_only = true, .summary = "The device's extension string against its versioned array")
{
    return check_extension_pair(device_record(device), CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION);
}

TEST(versioned_built_in_kernels, .queries_only = true,
     .summary = "The string of built-in kernels against its versioned array")
{
    static const struct list_pair pair = {
        .string_query = CL_DEVICE_BUILT_IN_KERNELS,
        .array_query = CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION,
        .separators = ";",
        .agree = &rule_built_in_kernel_lists_agree,
        .repeats = &rule_built_in_kernel_array_repeats,
    };
    return check_pair(device_record(device), &pair);
}

TEST(versioned_ils, .queries_only = true, .summary = "The string of intermediate languages against its versioned array")
{
    static const struct list_pair pair = {
        .string_query = CL_DEVICE_IL_VERSION,
        .array_query = CL_DEVICE_ILS_WITH_VERSION,
        .separators = " ",
        .agree = &rule_il_lists_agree,
        .repeats = &rule_il_array_repeats,
        .has_versions = true,
    };
    return check_pair(device_record(device), &pair);
}
