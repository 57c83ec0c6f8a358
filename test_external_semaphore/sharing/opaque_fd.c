/* Opaque fds: the exporter and every importer behave as one semaphore. */
#include "support/connection.h"

RULE(external_semaphore_import_distinct, .level = MUST, .spec = "api#external-semaphore-handle-types",
     .text = "Each import gives a new semaphore object, even in the exporting context.");

/* Imports a new semaphore into both parties, and drops the exporter's: the imports hold the payload. */
static struct test_outcome import_twice(struct test_env env, struct end ends[2])
{
    struct party exporter;
    struct end source;
    TRY(exporting_party(env, OPAQUE_FD, &exporter));
    TRY(new_exportable(exporter, OPAQUE_FD, &source));
    TRY(share(&source, ends[0].party, &ends[0]));
    TRY(share(&source, ends[1].party, &ends[1]));
    return act(&source, DESTROY);
}

/* The first end's party exports if the device can. Otherwise both import from Vulkan. */
static struct test_outcome connect_ends(struct test_env env, struct end ends[2])
{
    if (!exports_semaphores(env.device, OPAQUE_FD))
        return import_twice(env, ends);
    TRY(new_exportable(ends[0].party, OPAQUE_FD, &ends[0]));
    return share(&ends[0], ends[1].party, &ends[1]);
}

static struct test_outcome new_local_ends(struct test_env env, bool in_other_context, struct end ends[2])
{
    struct test_env other = env;
    TRY(needs_direction(env.device, OPAQUE_FD, true));
    if (in_other_context)
        TRY(use_spare_context(&other));
    TRY(opencl_party(env, "the first queue", &ends[0].party));
    TRY(opencl_party(other, in_other_context ? "another context" : "a second queue", &ends[1].party));
    return connect_ends(env, ends);
}

static struct test_outcome check_ends(struct test_env env, struct end ends[2])
{
    TRY(stop_unless(check_that(external_semaphore_import_distinct, semaphore_type_text(OPAQUE_FD),
                               ends[0].semaphore != ends[1].semaphore, "a new object", "the handle of the other end")));
    return check_both_ways(env, &ends[0], &ends[1]);
}

static struct test_outcome check_in_process(struct test_env env, bool in_other_context)
{
    struct end ends[2];
    TRY(new_local_ends(env, in_other_context, ends));
    TRY(check_ends(env, ends));
    if (!exports_semaphores(env.device, OPAQUE_FD))
        return OUTCOME_OK;
    TRY(import_twice(env, ends));
    return check_ends(env, ends);
}

TEST(opaque_fd_same_context, SHARES_SEMAPHORES, .cost = 1,
     .summary = "Ends of an opaque fd in one context are one semaphore")
{
    return test_result(check_in_process(test_env, false), SHARING);
}

TEST(opaque_fd_other_context, SHARES_SEMAPHORES, .cost = 1, .shares_spare_context = true,
     .summary = "Ends of an opaque fd in two contexts are one semaphore")
{
    return test_result(check_in_process(test_env, true), SHARING);
}

static struct test_outcome check_other_process(struct test_env env)
{
    struct end ends[2];
    TRY(needs_handle_type(env.device, OPAQUE_FD));
    bool imports = imports_semaphores(env.device, OPAQUE_FD);
    /* This skips before a process is started in vain. */
    TRY(exporting_party(env, OPAQUE_FD, &ends[0].party));
    TRY(opencl_party(env, "this process", &ends[0].party));
    TRY(peer_party(env, imports ? OPENCL_PARTY : VULKAN_PARTY, OPAQUE_FD, &ends[1].party));
    TRY(connect_ends(env, ends));
    /* The first wait is in this process, where a lost signal shows without a time-out. */
    return check_both_ways(env, &ends[1], &ends[0]);
}

TEST(opaque_fd_other_process, SHARES_SEMAPHORES, .cost = 2,
     .summary = "Ends of an opaque fd in two processes are one semaphore")
{
    return test_result(check_other_process(test_env), SHARING);
}

static struct test_outcome check_shared_payload(struct test_env env)
{
    const struct rule *arrives = &rule_external_semaphore_signal_arrives;
    struct end ends[2];
    TRY(new_local_ends(env, false, ends));
    if (!payload_is_reliable(env))
        return SKIPPED(UNRELIABLE_PAYLOAD);
    for (size_t from = 0; from < 2; from++) {
        TRY(act(&ends[from], END_SIGNAL));
        bool shown = payload_at(&ends[1 - from]) == 1;
        TRY(check_signal_arrives(arrives, ends[from].party, &ends[1 - from], "after a signal at the other end"));
        if (shown)
            check_outcome(semaphore_payload_reset, "CL_SEMAPHORE_PAYLOAD_KHR",
                          "payload 0 after a wait at the other end", payload_is(ends[from].semaphore, 0));
    }

    /* Unlike that of a sync fd, this export leaves a signal where it is. The fd alone then keeps the payload alive. */
    int fd = -1;
    TRY(exporting_party(env, OPAQUE_FD, &ends[0].party));
    TRY(export_after_signal(ends[0].party, OPAQUE_FD, &ends[0], &fd));
    TRY(act(&ends[0], DESTROY));
    TRY(import_fd(ends[1].party, OPAQUE_FD, fd, &ends[1]));
    return check_signal_arrives(arrives, ends[0].party, &ends[1], "after a signal that ran before the export");
}

TEST(opaque_fd_payload, SHARES_SEMAPHORES, .cost = 1, .summary = "An opaque fd holds the one payload of both its ends")
{
    return test_result(check_shared_payload(test_env), SHARING);
}

static struct test_outcome check_with_vulkan(struct test_env env, bool from_vulkan)
{
    struct end ours;
    struct end theirs;
    struct end *exported = from_vulkan ? &theirs : &ours;
    struct end *imported = from_vulkan ? &ours : &theirs;
    TRY(needs_direction(env.device, OPAQUE_FD, from_vulkan));
    TRY(vulkan_party(env, OPAQUE_FD, from_vulkan, &theirs.party));
    TRY(opencl_party(env, "OpenCL", &ours.party));
    TRY(new_exportable(exported->party, OPAQUE_FD, exported));
    TRY(share(exported, imported->party, imported));
    return check_both_ways(env, &theirs, &ours);
}

TEST(opaque_fd_from_vulkan, SHARES_SEMAPHORES, .cost = 1,
     .summary = "A semaphore imported from Vulkan carries signals both ways")
{
    return test_result(check_with_vulkan(test_env, true), SHARING);
}

TEST(opaque_fd_to_vulkan, SHARES_SEMAPHORES, .cost = 1,
     .summary = "A semaphore exported to Vulkan carries signals both ways")
{
    return test_result(check_with_vulkan(test_env, false), SHARING);
}
