/* The form of the extension strings. Leading, trailing and repeated spaces are legal, and so is any vendor's name. */
#include "support/name_lists.h"

#include <string.h>

RULE(extension_separator, .level = MUST, .spec = "api#CL_DEVICE_EXTENSIONS",
     .text = "Extension names are separated by spaces, and not by tabs or line breaks.");
RULE(extension_name_characters, .level = SHOULD, .spec = "api#naming-convention-for-optional-extensions",
     .text = "An extension's name is made of letters, digits and underscores.");
RULE(extension_string_repeats, .level = SHOULD, .spec = "api#CL_DEVICE_EXTENSIONS",
     .text = "An extension string names each extension once.");

static int check_syntax(const struct record *record, cl_uint query)
{
    const char *subject = query_name(record, query);
    const char *string;
    test_error(record_string(record, query, &string), "reading the extension string");

    const char *blank = strpbrk(string, &BLANKS[1]);
    check_that(extension_separator, subject, !blank, "only spaces between the names",
               text("the byte 0x%02x at offset %zu", (unsigned)*blank, (size_t)(blank - string)));

    struct name_set *names = temporary_set();
    name_set_split(names, string, BLANKS);
    const char *odd_name = NULL;
    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i].name;
        if (!odd_name && !is_identifier(name))
            odd_name = name;
        check_that(extension_string_repeats, name_as_subject(name, subject), is_first_of_its_name(names, i),
                   text("%s once in %s", quoted(name), subject), "a list that repeats it");
    }
    check_that(extension_name_characters, subject, !odd_name, "letters, digits and underscores", quoted(odd_name));
    return TEST_PASS;
}

PLATFORM_TEST(platform_syntax, .queries_only = true, .summary = "The form of the platform's extension string")
{
    return check_syntax(platform_record(platform), CL_PLATFORM_EXTENSIONS);
}

TEST(syntax, .queries_only = true, .summary = "The form of the device's extension string")
{
    return check_syntax(device_record(device), CL_DEVICE_EXTENSIONS);
}
