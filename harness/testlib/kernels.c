#include "os.h"
#include "testlib.h"

#include <stdio.h>
#include <string.h>

bool has_compiler(struct test_env env)
{
    return device_newest_c_version(env.device) != 0;
}

const char *newest_c_option(struct test_env env)
{
    return c_version_option(device_newest_c_version(env.device));
}

struct test_outcome new_kernel(cl_program program, const char *name, cl_kernel *kernel)
{
    cl_int error = CL_SUCCESS;
    *kernel = clCreateKernel(program, name, &error);
    return outcome_of(error);
}

struct test_outcome kernel_of_build(struct build build, const char *name, cl_kernel *kernel)
{
    if (build.error != CL_SUCCESS)
        return FAILED_WITH(build.error, "%s", build_failure_text(build));
    return new_kernel(build.program, name, kernel);
}

struct test_outcome build_kernel(struct test_env env, const char *source, cl_kernel *kernel)
{
    return kernel_of_build(build_source(env.context, env.device, source, newest_c_option(env)), "test", kernel);
}

void build_together(struct test_env env, const char *name, const char *preamble, struct probe *probes, size_t count)
{
    struct probe_batch batch = {
        .name = name, .options = newest_c_option(env), .preamble = preamble, .probes = scratch(count * sizeof *probes)
    };
    for (size_t i = 0; i < count; i++) {
        if (probes[i].declarations)
            batch.probes[batch.probe_count++] = probes[i];
    }
    if (batch.probe_count > 0)
        run_probes(env.device, env.context, env.queue, batch);
    for (size_t i = 0, built = 0; i < count; i++) {
        if (probes[i].declarations)
            probes[i] = batch.probes[built++];
    }
}

struct test_outcome outcome_of_probe(const struct probe *probe)
{
    if (!probe_was_judged(probe))
        return outcome_of(CL_BLOCKED);
    return probe->outcome == PROBE_DONE ? OUTCOME_OK : FAILED_WITH(probe->error, "%s", probe->failure);
}

struct test_outcome kernel_of(const struct probe *probe, const char *name, cl_kernel *kernel)
{
    TRY(outcome_of_probe(probe));
    return new_kernel(probe->program, name, kernel);
}

struct test_outcome run_launch(struct test_env env, cl_kernel kernel, struct launch launch)
{
    cl_int error = run_kernel(env.context, env.queue, kernel, launch);
    return error == CL_SUCCESS ? OUTCOME_OK : FAILED_WITH(error, "%s from the kernel", error_text(error));
}

struct test_outcome run_once(struct test_env env, cl_kernel kernel, void *data, size_t size)
{
    return run_launch(env, kernel, (struct launch){ .arguments = &DATA_ARGUMENT(data, size), .argument_count = 1 });
}

struct test_outcome run_on_words(struct test_env env, cl_kernel kernel, cl_uint *words, size_t count)
{
    exchange_byte_order(env.device, words, sizeof *words, count);
    struct test_outcome outcome = run_once(env, kernel, words, count * sizeof *words);
    exchange_byte_order(env.device, words, sizeof *words, count);
    return outcome;
}

struct test_outcome run_counting_lines(struct test_env env, cl_kernel kernel, cl_uint *words, size_t count,
                                       size_t *lines)
{
    device_fact(env.device, CL_DEVICE_ENDIAN_LITTLE); /* if it ends the test, it does so before the diversion */
    FILE *file = tmpfile();
    int saved = file ? os_divert_stdout(file) : -1;
    struct test_outcome outcome = SKIPPED("standard output cannot be sent to a file");
    *lines = 0;
    if (saved >= 0) {
        outcome = run_on_words(env, kernel, words, count);
        clFinish(env.queue);
        os_restore_stdout(saved);
        fseek(file, 0, SEEK_SET);
        for (int byte; (byte = getc(file)) != EOF;)
            *lines += byte == '\n';
    }
    if (file)
        fclose(file);
    return outcome;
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
