/* Turns each signature into a call that no optimiser can drop, so that a missing overload shows when the program links.
 */
#include "findings.h"
#include "overload_rows.h"

#include <string.h>

#define POINTERS "global uchar *g, local uchar *l, constant uchar *c"

static const char *pointer_argument(const char *type)
{
    const char *generic = strstr(type, "generic");
    if (generic)
        return text("(%.*s%s)g", (int)(generic - type), type, generic + strlen("generic"));
    const char *memory = "g";
    if (strstr(type, "local"))
        memory = "l";
    else if (strstr(type, "constant"))
        memory = "c";
    else if (strstr(type, "private"))
        memory = "own";
    return text("(%s)%s", type, memory);
}

/* An expression of the type, which the compiler cannot know. Images and samplers become parameters of the kernel. */
static const char *argument_of(const char *type, size_t position, struct probe *probe)
{
    if (is_constant_parameter(type))
        return type;
    if (strchr(type, '*'))
        return pointer_argument(type);
    if (strcmp(type, "sampler_t") == 0)
        return "sampler";
    if (strstr(type, "image")) {
        probe->unrun_parameters = text(POINTERS ", %s image, sampler_t sampler", type);
        return "image";
    }
    return text("((global %s *)g)[%zu]", type, position);
}

/* Where such an overload is missing, a compiler may silently convert the arguments for another. */
static bool converts_silently(const char *type)
{
    return strcmp(type, "double") == 0 || strcmp(type, "half") == 0 || strcmp(type, "long") == 0 ||
           strcmp(type, "ulong") == 0;
}

static void write_call(struct probe *probe, const struct signature *signature)
{
    const char *result = signature->result;
    const char *call = text("%s(", signature->function);
    for (size_t i = 0; i < signature->count; i++)
        call = text("%s%s%s", call, i > 0 ? ", " : "", argument_of(signature->parameters[i], i + 1, probe));

    const char *own = strstr(probe->name, "private") ? "uint own[32] __attribute__((aligned(128))) = { g[0] }; " : "";
    if (strcmp(result, "void") == 0)
        probe->unrun = text("%s%s);", own, call);
    else
        probe->unrun = text("%s*(volatile global %s *)g = %s);", own, result, call);
    if (converts_silently(result))
        probe->unrun = text("%s typedef char result_has_its_size[sizeof(%s)) == sizeof(%s) ? 1 : -1];", probe->unrun,
                            call, result);
}

static int link_lines(struct test_env env, void (*add)(struct line_list *lines, cl_device_id device))
{
    struct line_list lines = { 0 };
    add(&lines, env.device);
    if (lines.count == 0)
        return skip_test("the device lists nothing that adds these built-in functions");

    for (size_t i = 0; i < lines.count; i++) {
        struct probe *probe = &lines.items[i].probe;
        probe->unrun_parameters = lines.items[i].aside ? text(POINTERS ", %s", lines.items[i].aside) : POINTERS;
        if (lines.items[i].signature.result)
            write_call(probe, &lines.items[i].signature);
        else
            probe->unrun = probe->name;
    }
    /* Optimising code that never runs is slow, and could drop a call. */
    check_lines(env, lines, (struct probe_batch){ .name = "overloads", .options = " -cl-opt-disable" });
    return TEST_PASS;
}

TEST(language_overloads, .setup = needs_compiler, .cost = 20, .builds_ahead = true,
     .summary = "Every overload that the listed language extensions and features add compiles and links")
{
    return link_lines(test_env, add_overload_lines);
}

/* Blocks take a way of their own through a compiler, so one that trips on them should not cost the rest. */
TEST(language_enqueue_overloads, .setup = needs_compiler, .cost = 2,
     .summary = "Every built-in function of device-side enqueue compiles and links")
{
    return link_lines(test_env, add_enqueue_lines);
}
