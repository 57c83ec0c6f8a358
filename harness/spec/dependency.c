#include "allocate.h"
#include "clconform/names.h"
#include "matching.h"

#include <string.h>

#define VERSION_PREFIX "CL_VERSION_"
enum { DEEPEST_NESTING = 32 };

struct reader {
    const char *at;
    bool malformed;
    cl_version version;
    bool (*has_extension)(const void *data, const char *name);
    const void *data;
};

/* `numbers` is "1_2", and is cut in two. */
static bool version_holds(struct reader *reader, char *numbers)
{
    char *underscore = strchr(numbers, '_');
    uint64_t major;
    uint64_t minor;
    if (underscore)
        *underscore = '\0';
    if (!underscore || !parse_decimal(numbers, CL_VERSION_MAJOR_MASK, &major) ||
        !parse_decimal(underscore + 1, CL_VERSION_MINOR_MASK, &minor)) {
        reader->malformed = true;
        return false;
    }
    return reader->version >= CL_MAKE_VERSION((cl_uint)major, (cl_uint)minor, 0U);
}

static bool read_name(struct reader *reader)
{
    size_t length = strcspn(reader->at, "+,()");
    if (length == 0) {
        reader->malformed = true;
        return false;
    }
    char *name = copy_bytes(reader->at, length);
    reader->at += length;
    bool holds = starts_with(name, VERSION_PREFIX) ? version_holds(reader, name + strlen(VERSION_PREFIX))
                                                   : reader->has_extension(reader->data, name);
    free(name);
    return holds;
}

static bool read_expression(struct reader *reader, unsigned depth);

static bool read_operand(struct reader *reader, unsigned depth)
{
    if (*reader->at != '(' || depth == DEEPEST_NESTING)
        return read_name(reader);
    reader->at++;
    bool holds = read_expression(reader, depth + 1);
    if (*reader->at == ')')
        reader->at++;
    else
        reader->malformed = true;
    return holds;
}

static bool read_expression(struct reader *reader, unsigned depth)
{
    bool holds = read_operand(reader, depth);
    while (*reader->at == '+' || *reader->at == ',') {
        bool needs_both = *reader->at++ == '+';
        bool right = read_operand(reader, depth);
        holds = needs_both ? holds && right : holds || right;
    }
    return holds;
}

bool dependency_holds(const char *expression, cl_version version,
                      bool (*has_extension)(const void *data, const char *name), const void *data)
{
    if (!expression || !*expression)
        return true;
    struct reader reader = { expression, false, version, has_extension, data };
    bool holds = read_expression(&reader, 0);
    return holds && !reader.malformed && !*reader.at;
}
