#include "trial_kernels.h"

#include <stdio.h>
#include <string.h>

bool has_compiler(struct rig rig)
{
    return device_newest_c_version(rig.device) != 0;
}

const char *newest_c_option(struct rig rig)
{
    return c_version_option(device_newest_c_version(rig.device));
}

struct trial kernel_of_build(struct build build, const char *name, cl_kernel *kernel)
{
    if (build.error != CL_SUCCESS)
        return (struct trial){ build.error, build_failure_text(build) };
    *kernel = clCreateKernel(build.program, name, &build.error);
    return trial_of(build.error);
}

struct trial build_trial_kernel(struct rig rig, const char *source, cl_kernel *kernel)
{
    return kernel_of_build(build_source(rig.context, rig.device, source, newest_c_option(rig)), "trial", kernel);
}

void build_together(struct rig rig, const char *name, const char *preamble, struct probe *probes, size_t count)
{
    struct probe_batch batch = {
        .name = name, .options = newest_c_option(rig), .preamble = preamble, .probes = scratch(count * sizeof *probes)
    };
    for (size_t i = 0; i < count; i++) {
        if (probes[i].declarations)
            batch.probes[batch.probe_count++] = probes[i];
    }
    if (batch.probe_count > 0)
        run_probes(rig.device, rig.context, rig.queue, batch);
    for (size_t i = 0, built = 0; i < count; i++) {
        if (probes[i].declarations)
            probes[i] = batch.probes[built++];
    }
}

struct trial trial_of_probe(const struct probe *probe)
{
    if (!probe_was_judged(probe))
        return trial_of(CL_BLOCKED);
    return probe->outcome == PROBE_DONE ? TRIAL_HELD : (struct trial){ probe->error, probe->failure };
}

struct trial kernel_of(const struct probe *probe, const char *name, cl_kernel *kernel)
{
    TRY_PART(trial_of_probe(probe));
    cl_int error;
    *kernel = clCreateKernel(probe->program, name, &error);
    return trial_of(error);
}

struct trial run_launch(struct rig rig, cl_kernel kernel, struct launch launch)
{
    cl_int error = run_kernel(rig.context, rig.queue, kernel, launch);
    return error == CL_SUCCESS ? TRIAL_HELD : (struct trial){ error, text("%s from the kernel", error_text(error)) };
}

struct trial run_once(struct rig rig, cl_kernel kernel, void *data, size_t size)
{
    return run_launch(rig, kernel, (struct launch){ .arguments = &DATA_ARGUMENT(data, size), .argument_count = 1 });
}

struct trial run_on_words(struct rig rig, cl_kernel kernel, cl_uint *words, size_t count)
{
    exchange_byte_order(rig.device, words, sizeof *words, count);
    struct trial trial = run_once(rig, kernel, words, count * sizeof *words);
    exchange_byte_order(rig.device, words, sizeof *words, count);
    return trial;
}

const char *repeated(const char *piece, size_t count)
{
    enum { DIGITS = 20 };
    size_t piece_size = 0;
    for (const char *at = piece; *at; at++)
        piece_size += *at == '@' ? DIGITS : 1;
    char *source = scratch(piece_size * count + 1);
    char *end = source;
    for (size_t copy = 0; copy < count; copy++) {
        for (const char *at = piece; *at; at++) {
            if (*at == '@')
                end += snprintf(end, DIGITS + 1, "%zu", copy);
            else
                *end++ = *at;
        }
    }
    return source;
}

size_t most_arguments(struct rig rig)
{
    return device_fact(rig.device, CL_DEVICE_MAX_PARAMETER_SIZE) == 1024 ? 128 : 255;
}

size_t argument_room(struct rig rig)
{
    /* No text says whether an object counts with the host's size or the device's, so take the larger. */
    size_t size = device_fact(rig.device, CL_DEVICE_ADDRESS_BITS) == 64 ? 8 : sizeof(cl_mem);
    cl_ulong fitting = device_fact(rig.device, CL_DEVICE_MAX_PARAMETER_SIZE) / size;
    return fitting < most_arguments(rig) ? (size_t)fitting : most_arguments(rig);
}

size_t arguments_within(struct rig rig, cl_uint query, size_t others)
{
    size_t room = argument_room(rig);
    return limit_within(rig, query, room > others ? room - others : 0, "CL_DEVICE_MAX_PARAMETER_SIZE allows no more");
}
