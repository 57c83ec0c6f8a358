#include "clconform/names.h"
#include "matching.h"

#include <string.h>

/* Reads digits and steps past them. A number that a cl_version has no room for is refused. */
static bool read_number(const char **at, cl_uint largest, cl_uint *number)
{
    const char *start = *at;
    for (*number = 0; **at >= '0' && **at <= '9'; ++*at) {
        *number = *number * 10 + (cl_uint)(**at - '0');
        if (*number > largest)
            return false;
    }
    return *at != start;
}

/* Gives what follows "<major>.<minor>", or NULL. */
static const char *read_version(const char *at, cl_version *version)
{
    cl_uint major;
    cl_uint minor;
    if (!read_number(&at, CL_VERSION_MAJOR_MASK, &major) || *at++ != '.' ||
        !read_number(&at, CL_VERSION_MINOR_MASK, &minor))
        return NULL;
    *version = CL_MAKE_VERSION(major, minor, 0U);
    return at;
}

bool version_parse(const char *string, const char *prefix, cl_version *version, const char **rest)
{
    size_t length = strlen(prefix);
    if (!starts_with(string, prefix) || string[length] != ' ')
        return false;
    const char *end = read_version(string + length + 1, version);
    if (end && rest)
        *rest = end;
    return end != NULL;
}

cl_version version_without_patch(cl_version version)
{
    return version & ~(cl_version)CL_VERSION_PATCH_MASK;
}

bool il_version_parse(const char *word, size_t *prefix_length, cl_version *version)
{
    const char *underscore = strrchr(word, '_');
    /* With a separator in it, this is several words that are not split by spaces. */
    if (!underscore || underscore == word || strpbrk(word, ",; \t\n\v\f\r"))
        return false;
    cl_version found;
    const char *end = read_version(underscore + 1, &found);
    if (!end || *end)
        return false;
    *prefix_length = (size_t)(underscore - word);
    *version = found;
    return true;
}
