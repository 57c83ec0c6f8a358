/* Opaque fds: the exporter and every importer behave as one semaphore. */
#include "support/connection.h"

RULE(external_semaphore_import_distinct, .level = MUST, .spec = "api#external-semaphore-handle-types",
     .text = "Each import gives a new semaphore object, even in the exporting context.");

#define TYPE_NAME "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR"

static int prepare_imports(struct side side)
{
    test_step(prepare_handle_type(side, OPAQUE_FD));
    return imports_semaphores(side.device, OPAQUE_FD) ? TEST_PASS : skip_test("the device does not import " TYPE_NAME);
}

/* Imports a new semaphore into both parties, and drops the exporter's: the imports hold the payload. */
static int import_twice(struct side side, struct party *parties[2], struct end ends[2])
{
    struct party *exporter = NULL;
    struct end source;
    test_step(exporting_party(side, OPAQUE_FD, &exporter));
    test_step(new_exportable(exporter, OPAQUE_FD, &source));
    test_step(share(&source, parties[0], &ends[0]));
    test_step(share(&source, parties[1], &ends[1]));
    return act(&source, DESTROY);
}

/* The first party exports if the device can. Otherwise both import from Vulkan. */
static int connect_parties(struct side side, struct party *parties[2], struct end ends[2])
{
    if (!exports_semaphores(side.device, OPAQUE_FD))
        return import_twice(side, parties, ends);
    test_step(new_exportable(parties[0], OPAQUE_FD, &ends[0]));
    return share(&ends[0], parties[1], &ends[1]);
}

static int check_ends(struct side side, struct end ends[2])
{
    if (!check_that(external_semaphore_import_distinct, TYPE_NAME, ends[0].semaphore != ends[1].semaphore,
                    "a new object", "the handle of the other end"))
        return TEST_FAIL;
    return check_both_ways(side, &ends[0], &ends[1]);
}

static int check_in_process(struct side side, struct side other, const char *name)
{
    struct party *parties[2];
    struct end ends[2];
    test_step(opencl_party(side, "the first queue", &parties[0]));
    test_step(opencl_party(other, name, &parties[1]));
    test_step(connect_parties(side, parties, ends));
    test_step(check_ends(side, ends));
    if (!exports_semaphores(side.device, OPAQUE_FD))
        return TEST_PASS;
    test_step(import_twice(side, parties, ends));
    return check_ends(side, ends);
}

SHARING_TEST(opaque_fd_same_context, .cost = 1, .summary = "Ends of an opaque fd in one context are one semaphore")
{
    test_step(prepare_imports(side));
    return check_in_process(side, side, "a second queue");
}

SHARING_TEST(opaque_fd_other_context, .cost = 1, .summary = "Ends of an opaque fd in two contexts are one semaphore")
{
    struct side other;
    test_step(prepare_imports(side));
    test_step(in_spare_context(side, &other));
    return check_in_process(side, other, "another context");
}

SHARING_TEST(opaque_fd_other_process, .cost = 2, .summary = "Ends of an opaque fd in two processes are one semaphore")
{
    struct party *parties[2];
    struct end ends[2];
    test_step(prepare_handle_type(side, OPAQUE_FD));
    bool imports = imports_semaphores(side.device, OPAQUE_FD);
    /* This skips before a process is started in vain. */
    test_step(exporting_party(side, OPAQUE_FD, &parties[0]));
    test_step(opencl_party(side, "this process", &parties[0]));
    test_step(peer_party(side, imports ? OPENCL_PARTY : VULKAN_PARTY, OPAQUE_FD, &parties[1]));
    test_step(connect_parties(side, parties, ends));
    /* The first wait is in this process, where a lost signal shows without a timeout. */
    return check_both_ways(side, &ends[1], &ends[0]);
}

SHARING_TEST(opaque_fd_payload, .cost = 1, .summary = "An opaque fd holds the one payload of both its ends")
{
    struct party *parties[2];
    struct end ends[2];
    test_step(prepare_imports(side));
    test_step(opencl_party(side, "the first queue", &parties[0]));
    test_step(opencl_party(side, "a second queue", &parties[1]));
    test_step(connect_parties(side, parties, ends));
    if (!payload_is_reliable(side))
        return skip_test("the payload query does not follow an ordinary semaphore");
    for (size_t from = 0; from < 2; from++) {
        test_step(signal_now(&ends[from]));
        bool shown = payload_at(&ends[1 - from]) == 1;
        test_step(check_signal_arrives(&rule_external_semaphore_signal_arrives, parties[from], &ends[1 - from],
                                       "after a signal at the other end"));
        if (shown)
            check_payload(&rule_semaphore_payload_reset, "CL_SEMAPHORE_PAYLOAD_KHR", "after a wait at the other end",
                          opencl_semaphore(ends[from]), 0);
    }

    /* Unlike that of a sync fd, this export leaves a signal where it is. The fd alone then keeps the payload alive. */
    int fd = -1;
    test_step(exporting_party(side, OPAQUE_FD, &parties[0]));
    test_step(export_after_signal(parties[0], OPAQUE_FD, &ends[0], &fd));
    test_step(act(&ends[0], DESTROY));
    test_step(import_fd(parties[1], OPAQUE_FD, fd, &ends[1]));
    return check_signal_arrives(&rule_external_semaphore_signal_arrives, parties[0], &ends[1],
                                "after a signal that ran before the export");
}

static int check_with_vulkan(struct side side, bool from_vulkan)
{
    struct party *opencl = NULL;
    struct party *vulkan = NULL;
    struct end ours;
    struct end theirs;
    test_step(prepare_handle_type(side, OPAQUE_FD));
    if (!(from_vulkan ? imports_semaphores : exports_semaphores)(side.device, OPAQUE_FD))
        return skip_test("the device does not %s " TYPE_NAME, from_vulkan ? "import" : "export");
    test_step(vulkan_party(side, OPAQUE_FD, from_vulkan, &vulkan));
    test_step(opencl_party(side, "OpenCL", &opencl));
    test_step(from_vulkan ? new_exportable(vulkan, OPAQUE_FD, &theirs) : new_exportable(opencl, OPAQUE_FD, &ours));
    test_step(from_vulkan ? share(&theirs, opencl, &ours) : share(&ours, vulkan, &theirs));
    return check_both_ways(side, &theirs, &ours);
}

SHARING_TEST(opaque_fd_from_vulkan, .cost = 1, .summary = "A semaphore imported from Vulkan carries signals both ways")
{
    return check_with_vulkan(side, true);
}

SHARING_TEST(opaque_fd_to_vulkan, .cost = 1, .summary = "A semaphore exported to Vulkan carries signals both ways")
{
    return check_with_vulkan(side, false);
}
