/* Turns each signature into a call that no optimiser can drop, so that a missing overload shows when the program links.
 */
#include "rows.h"

#include <ctype.h>
#include <string.h>

#define POINTERS "global uchar *g, local uchar *l, constant uchar *c"

static bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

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
static const char *argument_of(const char *type, unsigned position, struct probe *probe)
{
    if (isdigit((unsigned char)*type) || starts_with(type, "memory_") || starts_with(type, "CLK_"))
        return type;
    if (strchr(type, '*'))
        return pointer_argument(type);
    if (strcmp(type, "sampler_t") == 0)
        return "sampler";
    if (strstr(type, "image")) {
        probe->unrun_parameters = text(POINTERS ", %s image, sampler_t sampler", type);
        return "image";
    }
    return text("((global %s *)g)[%u]", type, position);
}

/* Where such an overload is missing, a compiler may silently convert the arguments for another. */
static bool converts_silently(const char *type)
{
    return strcmp(type, "double") == 0 || strcmp(type, "half") == 0 || strcmp(type, "long") == 0 ||
           strcmp(type, "ulong") == 0;
}

static void write_call(struct probe *probe)
{
    const char *at = probe->name;
    const char *result = text("%.*s", (int)strcspn(at, " "), at);
    at += strlen(result) + 1;
    probe->function = text("%.*s", (int)strcspn(at, "("), at);
    at += strlen(probe->function) + 1;

    const char *call = text("%s(", probe->function);
    for (unsigned position = 1; *at != ')'; position++) {
        at += strspn(at, ", ");
        const char *type = text("%.*s", (int)strcspn(at, ",)"), at);
        call = text("%s%s%s", call, position > 1 ? ", " : "", argument_of(type, position, probe));
        at += strlen(type);
    }

    const char *own = strstr(probe->name, "private") ? "uint own[32] __attribute__((aligned(128))) = { g[0] }; " : "";
    if (strcmp(result, "void") == 0)
        probe->unrun = text("%s%s);", own, call);
    else
        probe->unrun = text("%s*(volatile global %s *)g = %s);", own, result, call);
    if (converts_silently(result))
        probe->unrun = text("%s typedef char result_has_its_size[sizeof(%s)) == sizeof(%s) ? 1 : -1];", probe->unrun,
                            call, result);
}

static int link_lines(cl_device_id device, cl_context context, cl_command_queue queue,
                      void (*add)(struct line_list *lines, cl_device_id device))
{
    if (!device_newest_c_version(device))
        return skip_test(NO_COMPILER);
    struct line_list lines = { 0 };
    add(&lines, device);
    if (lines.count == 0)
        return skip_test("the device lists nothing that adds these built-in functions");

    for (size_t i = 0; i < lines.count; i++) {
        struct probe *probe = &lines.items[i].probe;
        probe->unrun_parameters = lines.items[i].aside ? text(POINTERS ", %s", lines.items[i].aside) : POINTERS;
        if (strchr(probe->name, ';'))
            probe->unrun = probe->name;
        else
            write_call(probe);
    }
    /* Optimising code that never runs is slow, and could drop a call. */
    run_lines(device, context, queue, lines,
              (struct probe_batch){ .name = "overloads", .options = " -cl-opt-disable" });
    return TEST_PASS;
}

TEST(language_overloads, .cost = 12,
     .summary = "Every overload that the listed language extensions and features add compiles and links")
{
    return link_lines(device, context, queue, add_overload_lines);
}

/* Blocks take a way of their own through a compiler, so one that trips on them should not cost the rest. */
TEST(language_enqueue_overloads, .cost = 2,
     .summary = "Every built-in function of device-side enqueue compiles and links")
{
    return link_lines(device, context, queue, add_enqueue_lines);
}
