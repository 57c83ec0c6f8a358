/* The strings of clconform/checks.h. */
#include "clconform/checks.h"
#include "clconform/outcomes.h"
#include "scratch.h"
#include "values.h"

#include <string.h>

const char *text(const char *format, ...)
{
    struct buffer out = { 0 };
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&out, format, arguments);
    va_end(arguments);
    return kept_until_test_ends(&out);
}

const char *quoted(const char *driver_text)
{
    enum { LONGEST_QUOTE = 200 };
    return text("\"%.*s%s\"", LONGEST_QUOTE, driver_text, strlen(driver_text) > LONGEST_QUOTE ? "..." : "");
}

const char *error_text(cl_int code)
{
    if (code == NO_CODE_STORED)
        return "nothing in errcode_ret";
    struct buffer out = { 0 };
    describe_error(&out, code);
    return kept_until_test_ends(&out);
}

const char *version_text(cl_version version)
{
    struct buffer out = { 0 };
    describe_version(&out, version);
    return kept_until_test_ends(&out);
}

const char *token_text(const char *type, cl_ulong value)
{
    struct buffer out = { 0 };
    describe_token(&out, registry_tokens(type), value);
    return kept_until_test_ends(&out);
}

const char *bits_text(const char *type, cl_ulong bits)
{
    struct buffer out = { 0 };
    describe_bits(&out, registry_tokens(type), bits);
    return kept_until_test_ends(&out);
}
