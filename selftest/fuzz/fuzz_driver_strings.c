/* Whatever a driver returns: as a version, a list of names, a device's name, and the answer to any query. */
#include "fuzz.h"

#include "clconform/names.h"
#include "escape.h"
#include "info.h"
#include "matching.h"
#include "values.h"

static bool is_in(const void *set, const char *name)
{
    return name_set_has(set, name);
}

static void parse_as_text(const char *string)
{
    cl_version version = 0;
    const char *rest;
    if (version_parse(string, "OpenCL", &version, &rest))
        REQUIRE(rest > string && rest <= string + strlen(string) && version == version_without_patch(version));

    struct name_set names = { 0 };
    name_set_split(&names, string, " ;");
    FOR_EACH (const struct listed_name, item, names) {
        size_t prefix;
        REQUIRE(*item->name && !strpbrk(item->name, " ;") && strstr(string, item->name));
        REQUIRE(name_set_find(&names, item->name) && name_set_find(&names, item->name) <= item);
        REQUIRE(!il_version_parse(item->name, &prefix, &version) || item->name[prefix] == '_');
        REQUIRE(glob_matches(item->name, item->name));
    }
    dependency_holds(string, version, is_in, &names);
    name_set_free(&names);
    REQUIRE(*gpu_architecture(gpu_target(string)));
}

static void escape(const char *bytes, size_t size)
{
    for (enum escaping escaping = ESCAPE_INVALID; escaping <= ESCAPE_MARKUP; escaping++) {
        struct buffer out = { 0 };
        add_escaped(&out, bytes, size, escaping);
        const char *text = buffer_string(&out);
        REQUIRE(strlen(text) == out.size && is_utf8(text));
        REQUIRE(escaping == ESCAPE_INVALID || !strpbrk(text, "\033\r\n"));
        REQUIRE(escaping != ESCAPE_MARKUP || !strpbrk(text, "<>\""));
        buffer_free(&out);
    }
}

/* One query of each type, chosen by the size, is enough for one input. */
static void keep_as_answers(const char *bytes, size_t size)
{
    struct run run = { 0 };
    struct target *target = run_add_target(&run, (struct place){ 0, NOWHERE });
    size_t count;
    const struct query *queries = registry_queries(OF_DEVICE, &count);
    bool tried[VALUE_OPAQUE + 1] = { false };
    for (size_t i = 0; i < count; i++) {
        const struct query *query = &queries[(i + size) % count];
        if (tried[query->type])
            continue;
        tried[query->type] = true;
        struct buffer text = { 0 };
        describe_answer(&text, query, bytes, size);
        buffer_free(&text);
        size_t whole = query->element_size && size >= query->element_size ? size - size % query->element_size : size;
        target_set_answer(target, query, bytes,
                          query->is_array || whole < query->element_size ? whole : query->element_size);
    }
    REQUIRE(is_utf8(target->name) && is_utf8(target->uuid));
    run_free(&run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *string = copy_bytes(data, size);
    parse_as_text(string);
    escape((const char *)data, size);
    keep_as_answers((const char *)data, size);
    free(string);
    accepted_inputs++;
    return 0;
}
