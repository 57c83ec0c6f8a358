#include "probe_program.h"

#include "buffer.h"
#include "clconform/reproducing.h"
#include "early_end.h"
#include "notes.h"
#include "scratch.h"
#include "state.h"
#include "steps.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHARED_KERNEL "probes_%zu"
/* Each probe is a file of its own to the compiler, so that its messages tell which one is meant. */
#define PROBE_FILE "probe_%zu.cl"

/* The kernel's first word shows that it ran, and in which byte order. */
#define RAN_MARK 0x01020304U
#define SWAPPED_RAN_MARK 0x04030201U

/* Optimisers slow down on long functions, and drivers on many kernels. */
enum { UNRUN_PER_KERNEL = 96, ALIGNMENT_IN_WORDS = sizeof(cl_long16) / sizeof(cl_uint), MOST_IMAGES = 48 };

static const char *or_empty(const char *string)
{
    return string ? string : "";
}

static size_t words_taken(const struct probe *probe)
{
    return (probe->word_count + ALIGNMENT_IN_WORDS - 1) / ALIGNMENT_IN_WORDS * ALIGNMENT_IN_WORDS;
}

static void add_file_name(struct buffer *source, const struct probe_bench *bench, const struct probe *probe)
{
    buffer_printf(source, "#line 1 \"" PROBE_FILE "\"\n", (size_t)(probe - bench->batch.probes));
}

static void add_declarations(struct buffer *source, const struct probe_bench *bench, struct probe_set set)
{
    const char *previous = "";
    for (size_t i = 0; i < set.count; i++) {
        const char *declarations = set.items[i]->declarations;
        if (!declarations || strcmp(declarations, previous) == 0)
            continue;
        add_file_name(source, bench, set.items[i]);
        buffer_printf(source, "%s\n", declarations);
        previous = declarations;
    }
}

/* These go in kernels: some drivers drop any other function that nothing calls, unlinked. Gives their number. */
static size_t add_unrun_kernels(struct buffer *source, const struct probe_bench *bench, struct probe_set set)
{
    const char *parameters = NULL;
    size_t kernels = 0;
    size_t in_kernel = 0;
    for (size_t i = 0; i < set.count; i++) {
        const struct probe *probe = set.items[i];
        if (!probe->unrun)
            continue;
        add_file_name(source, bench, probe);
        if (!parameters || in_kernel == UNRUN_PER_KERNEL ||
            strcmp(parameters, or_empty(probe->unrun_parameters)) != 0) {
            buffer_printf(source, "%skernel void unrun_%zu(%s) {\n", parameters ? "}\n" : "", kernels++,
                          probe->unrun_parameters ? probe->unrun_parameters : "void");
            parameters = or_empty(probe->unrun_parameters);
            in_kernel = 0;
        }
        buffer_printf(source, "{ %s }\n", probe->unrun);
        in_kernel++;
    }
    if (parameters)
        buffer_add_string(source, "}\n");
    return kernels;
}

static bool brings_new_image(struct probe_set set, size_t index)
{
    const char *parameter = set.items[index]->image_parameter;
    for (size_t i = 0; parameter && i < index; i++) {
        if (strcmp(or_empty(set.items[i]->image_parameter), parameter) == 0)
            return false;
    }
    return parameter != NULL;
}

/* So many fit a kernel, whatever their access. Some drivers take far more than a pointer's size for one. */
static cl_ulong images_per_kernel(cl_device_id device)
{
    static const cl_uint limits[] = { CL_DEVICE_MAX_READ_IMAGE_ARGS, CL_DEVICE_MAX_WRITE_IMAGE_ARGS,
                                      CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS };
    cl_ulong most = device_fact(device, CL_DEVICE_MAX_PARAMETER_SIZE) < 1024 ? 8 : MOST_IMAGES;
    for (size_t i = 0; i < ARRAY_COUNT(limits); i++) {
        cl_ulong limit = device_fact(device, limits[i]);
        most = limit > 0 && limit < most ? limit : most;
    }
    return most;
}

/* The probes of one shared kernel: as many from `start` on as fit it. */
static struct probe_set kernel_from(const struct probe_bench *bench, struct probe_set set, size_t start)
{
    struct probe_set part = { set.items + start, 0 };
    for (size_t images = 0, bodies = 0; start + part.count < set.count; part.count++) {
        if (brings_new_image(part, part.count) && ++images > images_per_kernel(bench->device))
            break;
        if (part.items[part.count]->body && bench->batch.bodies_per_kernel && ++bodies > bench->batch.bodies_per_kernel)
            break;
    }
    return part;
}

static void add_shared_kernel(struct buffer *source, const struct probe_bench *bench, struct probe_set set,
                              size_t number)
{
    const char *parameters = bench->batch.parameters;
    buffer_printf(source,
                  "#line 1 \"shared.cl\"\n"
                  "%s kernel void " SHARED_KERNEL "(global uint *all_words, local uint16 *aligned_shared%s%s",
                  or_empty(bench->batch.attributes), number, parameters ? ", " : "", or_empty(parameters));
    for (size_t i = 0; i < set.count; i++) {
        if (brings_new_image(set, i))
            buffer_printf(source, ", %s", set.items[i]->image_parameter);
    }
    buffer_printf(source, ") {\nlocal uint *shared = (local uint *)aligned_shared;\n%s\n",
                  set.count > 0 ? or_empty(bench->batch.prologue) : "");
    size_t offset = ALIGNMENT_IN_WORDS;
    for (size_t i = 0; i < set.count; i++) {
        const struct probe *probe = set.items[i];
        if (probe->body) {
            add_file_name(source, bench, probe);
            buffer_printf(source, "{ global uint *out = all_words + %zu;\n%s\n}\n", offset, probe->body);
        }
        offset += words_taken(probe);
    }
    buffer_printf(source, "if (get_local_id(0) == 0 && get_group_id(0) == 0) all_words[0] = %uU;\n}\n", RAN_MARK);
}

/* The probes of each shared kernel. An empty set has one kernel, and a set without a body none. */
static struct probe_set *shared_kernels(const struct probe_bench *bench, struct probe_set set, size_t *count)
{
    struct probe_set *kernels = scratch((set.count + 1) * sizeof *kernels);
    bool runs = false;
    for (size_t i = 0; i < set.count; i++)
        runs |= set.items[i]->body != NULL;
    *count = set.count == 0;
    for (size_t start = 0; runs && start < set.count; start += kernels[(*count)++].count)
        kernels[*count] = kernel_from(bench, set, start);
    return kernels;
}

/* Some drivers look for a kernel's functions only when it is created. */
static cl_int create_unrun_kernels(cl_program program, size_t count)
{
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; error == CL_SUCCESS && i < count; i++)
        clCreateKernel(program, text("unrun_%zu", i), &error);
    return error;
}

static cl_int choose_work_items(const struct probe_bench *bench, cl_kernel kernel, size_t *work_items)
{
    *work_items = 1;
    if (bench->batch.work_items <= 1)
        return CL_SUCCESS;

    struct answer sizes;
    size_t most = 0;
    cl_int error = record_answer(device_record(bench->device), CL_DEVICE_MAX_WORK_ITEM_SIZES, &sizes);
    if (error == CL_SUCCESS)
        error = clGetKernelWorkGroupInfo(kernel, bench->device, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, NULL);
    if (sizes.count > 0 && answer_element(sizes, 0) < most)
        most = (size_t)answer_element(sizes, 0);
    if (most > 0)
        *work_items = most < bench->batch.work_items ? most : bench->batch.work_items;
    return error;
}

static cl_int launch_shared_kernel(const struct probe_bench *bench, struct probe_set set, cl_kernel kernel,
                                   struct argument words)
{
    const struct probe_batch *batch = &bench->batch;
    struct argument *arguments = scratch((2 + batch->argument_count + set.count) * sizeof *arguments);
    size_t count = 0;
    arguments[count++] = words;
    arguments[count++] =
        LOCAL_ARGUMENT((batch->shared_words ? batch->shared_words : PROBE_SHARED_WORDS) * sizeof(cl_uint));
    for (size_t i = 0; i < batch->argument_count; i++)
        arguments[count++] = batch->arguments[i];
    for (size_t i = 0; i < set.count; i++) {
        if (brings_new_image(set, i))
            arguments[count++] = (struct argument){ ARGUMENT_VALUE, sizeof(cl_mem), &set.items[i]->image };
    }

    struct launch launch = { .arguments = arguments, .argument_count = count, .dimensions = 1 };
    cl_int error = choose_work_items(bench, kernel, &launch.local[0]);
    launch.global[0] = launch.local[0] * (batch->work_groups ? batch->work_groups : 1);
    return error != CL_SUCCESS ? error : run_kernel(bench->context, bench->queue, kernel, launch);
}

static void swap_bytes(cl_uint *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        words[i] = words[i] >> 24 | (words[i] >> 8 & 0xFF00U) | (words[i] << 8 & 0xFF0000U) | words[i] << 24;
}

/* The byte order shows only in the result, so where it differs from the host's the kernel runs again, `swapped`. */
static struct probe_result run_set(const struct probe_bench *bench, struct probe_set set, cl_kernel kernel,
                                   bool swapped)
{
    size_t count = ALIGNMENT_IN_WORDS;
    for (size_t i = 0; i < set.count; i++)
        count += words_taken(set.items[i]);
    cl_uint *words = scratch(count * sizeof *words);
    cl_uint *next = words + ALIGNMENT_IN_WORDS;
    for (size_t i = 0; i < set.count; i++) {
        struct probe *probe = set.items[i];
        if (probe->input)
            memcpy(next, probe->input, probe->word_count * sizeof *next);
        probe->words = next;
        next += words_taken(probe);
    }

    if (swapped)
        swap_bytes(words, count);
    cl_int error = launch_shared_kernel(bench, set, kernel, DATA_ARGUMENT(words, count * sizeof *words));
    if (error != CL_SUCCESS)
        return (struct probe_result){ PROBE_NOT_RUN, text("%s when it is run", error_text(error)), "", error };
    if (swapped)
        swap_bytes(words, count);
    else if (words[0] == SWAPPED_RAN_MARK)
        return run_set(bench, set, kernel, true);
    if (words[0] != RAN_MARK)
        return (struct probe_result){ PROBE_NOT_RUN, "the kernel completed without writing its result", "",
                                      CL_SUCCESS };
    return (struct probe_result){ PROBE_DONE, NULL, "", CL_SUCCESS };
}

static struct probe_result kernel_not_created(cl_int error)
{
    return (struct probe_result){ PROBE_NOT_BUILT, text("%s when its kernel is created", error_text(error)), "",
                                  error };
}

struct probe_program {
    const char *source;
    const struct probe_set *kernels; /* the shared ones */
    size_t kernel_count;
    size_t unrun_kernels;
};

static struct probe_program program_of(const struct probe_bench *bench, struct probe_set set)
{
    size_t kernel_count;
    const struct probe_set *kernels = shared_kernels(bench, set, &kernel_count);
    struct buffer source = { 0 };
    buffer_printf(&source, "%s\n", or_empty(bench->batch.preamble));
    add_declarations(&source, bench, set);
    size_t unrun_kernels = add_unrun_kernels(&source, bench, set);
    for (size_t i = 0; i < kernel_count; i++)
        add_shared_kernel(&source, bench, kernels[i], i);
    return (struct probe_program){ kept_until_test_ends(&source), kernels, kernel_count, unrun_kernels };
}

struct test_env retry_probe_alone(struct probe *probe)
{
    const struct probe_bench *bench = probe->bench;
    struct probe_bench own = *bench;
    own.batch.probes = probe;
    NOTE(NOTE_AFRESH);
    if (step_begin(probe->subject, "a probe by itself")) {
        probe->outcome = probe_program_try(&own, (struct probe_set){ &probe, 1 }).outcome;
        step_end();
    }
    return (struct test_env){ bench->device, bench->context, bench->queue };
}

void note_wrong_probe_words(const struct probe *probe, size_t first, const cl_uint *right, size_t count)
{
    struct probe alone = *probe;
    retry_probe_alone(&alone);
    size_t size = count * sizeof(cl_uint);
    bool is_same = alone.outcome == PROBE_DONE && memcmp(alone.words + first, probe->words + first, size) == 0;
    note_wrong_bytes((is_same ? alone.words : probe->words) + first, right, size);
}

void probe_failed_(const struct rule *rule, const char *subject, const char *expected, const char *actual,
                   const struct probe *probe, const char *file, int line)
{
    struct probe alone = *probe;
    const char *kernel = NULL;
    if (probe->bench) {
        struct probe_bench own = *probe->bench;
        own.batch.probes = &alone;
        kernel = text("// %s\n%.*s", or_empty(own.batch.options), LONGEST_MESSAGE_STRING,
                      program_of(&own, (struct probe_set){ &(struct probe *){ &alone }, 1 }).source);
    }
    if (probe->bench && probe->outcome != PROBE_DONE && is_being_reproduced(rule, subject))
        retry_probe_alone(&alone);
    end_test_if_cut_short();
    count_check();
    report_failure_of_kernel(&(struct failure){ rule, subject, expected, actual, file, line }, (struct filing){ 0 },
                             kernel, probe->log);
    NOTE(NOTE_CHECK);
}

struct probe_result probe_program_try(const struct probe_bench *bench, struct probe_set set)
{
    struct probe_program program = program_of(bench, set);
    struct build build = build_source(bench->context, bench->device, program.source, bench->batch.options);
    const struct probe_bench *lasting = memcpy(scratch(sizeof *bench), bench, sizeof *bench);
    for (size_t i = 0; i < set.count; i++) {
        set.items[i]->bench = lasting;
        set.items[i]->log = build.log;
    }
    if (build.error != CL_SUCCESS)
        return (struct probe_result){ PROBE_NOT_BUILT, build_failure_text(build), build.log, build.error };

    cl_int error = create_unrun_kernels(build.program, program.unrun_kernels);
    if (error != CL_SUCCESS)
        return kernel_not_created(error);
    struct probe_result result = { PROBE_DONE, NULL, "", CL_SUCCESS };
    for (size_t i = 0; result.outcome == PROBE_DONE && i < program.kernel_count; i++) {
        cl_kernel kernel = clCreateKernel(build.program, text(SHARED_KERNEL, i), &error);
        result = error == CL_SUCCESS ? run_set(bench, program.kernels[i], kernel, false) : kernel_not_created(error);
        note_progress();
    }
    for (size_t i = 0; result.outcome == PROBE_DONE && i < set.count; i++)
        set.items[i]->program = build.program;
    return result;
}

/* Linkers give an overloaded function by its mangled name, and drivers may put a reserved prefix before their own. */
size_t mangled_mentions(const char *log, const char *function, const char *mangled_start)
{
    size_t length = strlen(function);
    size_t mentions = 0;
    for (const char *found = strstr(log, function); found; found = strstr(found + 1, function)) {
        const char *name = found;
        while (name > log && (islower((unsigned char)name[-1]) || name[-1] == '_'))
            name--;
        const char *digits = name;
        while (digits > log && isdigit((unsigned char)digits[-1]))
            digits--;
        mentions += (name == found || *name == '_') && strtoul(digits, NULL, 10) == (size_t)(found - name) + length &&
                    strncmp(found + length, mangled_start, strlen(mangled_start)) == 0;
    }
    return mentions;
}

bool probe_log_points_to(const struct probe_bench *bench, const char *log, const struct probe *probe, bool exactly)
{
    char file[64];
    snprintf(file, sizeof file, PROBE_FILE, (size_t)(probe - bench->batch.probes));
    return strstr(log, file) ||
           (probe->function && mangled_mentions(log, probe->function, exactly ? or_empty(probe->mangled_start) : ""));
}
