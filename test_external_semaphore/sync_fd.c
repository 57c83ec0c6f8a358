/* Sync fds: an export takes one signal out of a semaphore, and each import gets a copy of it. */
#include "support/connection.h"
#include "support/descriptors.h"

RULE(sync_fd_minus_one_signaled, .level = MUST, .spec = "api#CL_SEMAPHORE_HANDLE_SYNC_FD_KHR",
     .text = "The sync fd -1 imports as a semaphore that is signaled.");
RULE(sync_fd_export_consumes, .level = MUST, .spec = "api#_exporting_semaphore_external_handles",
     .text = "Exporting a sync fd uses up the signal as a wait does, so the next export stands for the next signal.");
RULE(sync_fd_copy_independent, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
     .text = "Waits and signals on a semaphore imported from a sync fd affect no other semaphore.");
RULE(sync_fd_reimport_needs_sync_fd, .level = MUST, .spec = "api#clReImportSemaphoreSyncFdKHR",
     .text = "Re-import into a semaphore that was not imported from a sync fd fails with CL_INVALID_SEMAPHORE_KHR.",
     .binds = "cl_khr_external_semaphore_sync_fd 0.9.2 and later");
RULE(sync_fd_reimport_bad_fd_refused, .level = MUST, .spec = "api#clReImportSemaphoreSyncFdKHR",
     .text = "Re-import of an invalid file descriptor fails with CL_INVALID_VALUE.",
     .binds = "cl_khr_external_semaphore_sync_fd 0.9.2 and later");

#define TYPE_NAME "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"

static int prepare_direction(struct side side, bool importing)
{
    test_step(prepare_handle_type(side, SYNC_FD));
    if (!(importing ? imports_semaphores : exports_semaphores)(side.device, SYNC_FD))
        return skip_test("the device does not %s " TYPE_NAME, importing ? "import" : "export");
    return TEST_PASS;
}

/* The payload names the fault at once, where the wait could only hang. */
static int check_signaled(const struct rule *rule, struct end *end, const char *situation)
{
    if (payload_is_reliable(end->party->side) && !check_payload(rule, TYPE_NAME, situation, opencl_semaphore(*end), 1))
        return TEST_FAIL;
    if (!attempt_begin(TYPE_NAME, text("waiting %s", situation)))
        return TEST_FAIL;
    int result = act(end, AWAIT);
    attempt_end();
    return result;
}

static int import_minus_one(struct side side, struct end *end)
{
    struct party *importer = NULL;
    test_step(prepare_direction(side, true));
    test_step(opencl_party(side, "the importer", &importer));
    test_step(import_fd(importer, SYNC_FD, -1, end));
    return check_signaled(&rule_sync_fd_minus_one_signaled, end, "after importing -1");
}

SHARING_TEST(sync_fd_minus_one, .summary = "The sync fd -1 stands for a signal that has run")
{
    struct end end;
    return import_minus_one(side, &end);
}

/* Passes two signals of one semaphore, each in a sync fd of its own. */
static int check_between(struct side side, struct party *exporter, struct party *importer)
{
    struct end from;
    test_step(new_exportable(exporter, SYNC_FD, &from));
    test_step(
        check_sync_fd_passes(&rule_external_semaphore_wait_waits, side, &from, &(struct end){ importer, SYNC_FD, 0 }));
    return check_sync_fd_passes(&rule_sync_fd_export_consumes, side, &from, &(struct end){ importer, SYNC_FD, 0 });
}

SHARING_TEST(sync_fd_poll, .summary = "An exported sync fd becomes readable when its signal has run, and not before")
{
    struct party *exporter = NULL;
    struct party *poller = NULL;
    test_step(prepare_direction(side, false));
    test_step(exporting_party(side, SYNC_FD, &exporter));
    test_step(polling_party(&poller));
    return check_between(side, exporter, poller);
}

SHARING_TEST(sync_fd_other_context, .cost = 1, .summary = "A sync fd carries a signal into another context")
{
    struct side other;
    struct party *exporter = NULL;
    struct party *importer = NULL;
    test_step(prepare_direction(side, true));
    test_step(exporting_party(side, SYNC_FD, &exporter));
    test_step(in_spare_context(side, &other));
    test_step(opencl_party(other, "another context", &importer));
    return check_between(side, exporter, importer);
}

SHARING_TEST(sync_fd_other_process, .cost = 2, .summary = "A sync fd carries a signal into another process")
{
    struct party *exporter = NULL;
    struct party *importer = NULL;
    test_step(prepare_handle_type(side, SYNC_FD));
    test_step(exporting_party(side, SYNC_FD, &exporter));
    test_step(
        peer_party(side, imports_semaphores(side.device, SYNC_FD) ? OPENCL_PARTY : POLLING_PARTY, SYNC_FD, &importer));
    return check_between(side, exporter, importer);
}

static int check_with_vulkan(struct side side, bool from_vulkan)
{
    struct party *opencl = NULL;
    struct party *vulkan = NULL;
    test_step(prepare_direction(side, from_vulkan));
    test_step(vulkan_party(side, SYNC_FD, from_vulkan, &vulkan));
    test_step(opencl_party(side, "OpenCL", &opencl));
    return from_vulkan ? check_between(side, vulkan, opencl) : check_between(side, opencl, vulkan);
}

SHARING_TEST(sync_fd_from_vulkan, .cost = 1, .summary = "A sync fd carries a signal from Vulkan")
{
    return check_with_vulkan(side, true);
}

SHARING_TEST(sync_fd_to_vulkan, .cost = 1, .summary = "A sync fd carries a signal to Vulkan")
{
    return check_with_vulkan(side, false);
}

SHARING_TEST(sync_fd_copies, .cost = 1, .summary = "Two imports of one sync fd are independent semaphores")
{
    struct party *exporter = NULL;
    struct party *importer = NULL;
    struct end source;
    struct end copies[2];
    int fd = -1;
    test_step(prepare_direction(side, true));
    test_step(exporting_party(side, SYNC_FD, &exporter));
    test_step(opencl_party(side, "the importer", &importer));
    test_step(new_exportable(exporter, SYNC_FD, &source));
    test_step(signal_now(&source));
    test_step(export_fd(&source, &fd));
    test_step(import_fd(importer, SYNC_FD, fd_copy(fd), &copies[0]));
    test_step(import_fd(importer, SYNC_FD, fd, &copies[1]));
    if (!check_that(sync_fd_copy_independent, TYPE_NAME, copies[0].semaphore != copies[1].semaphore, "two objects",
                    "the same handle twice"))
        return TEST_FAIL;
    test_step(check_signaled(fd == -1 ? &rule_sync_fd_minus_one_signaled : &rule_external_semaphore_imported,
                             &copies[0], "after importing a signaled sync fd"));
    test_step(check_signaled(&rule_sync_fd_copy_independent, &copies[1], "after a wait on another import of its fd"));

    /* Provisional revisions made such an import temporary, with no word on what a signal then does. */
    if (!revision_reaches(side.device, EXTERNAL_SEMAPHORES, FINAL_REVISION) || !payload_is_reliable(side))
        return TEST_PASS;
    const struct end *bystanders[] = { &copies[1], exporter->kind == OPENCL_PARTY ? &source : &copies[1] };
    const cl_ulong before[] = { payload_of(opencl_semaphore(*bystanders[0])),
                                payload_of(opencl_semaphore(*bystanders[1])) };
    test_step(signal_now(&copies[0]));
    for (size_t i = 0; i < ARRAY_COUNT(bystanders); i++)
        check_payload(&rule_sync_fd_copy_independent, TYPE_NAME, "as before a signal of an imported copy",
                      opencl_semaphore(*bystanders[i]), before[i]);
    return TEST_PASS;
}

static int prepare_reimport(struct side side, struct end *end)
{
    test_step(prepare_direction(side, true));
    if (!revision_reaches(side.device, SYNC_FDS, CL_MAKE_VERSION(0U, 9U, 2U)))
        return skip_test("re-import needs " SYNC_FDS " 0.9.2 or later");
    return load_functions(device_platform(side.device), REIMPORT_FUNCTIONS) ? import_minus_one(side, end) : TEST_FAIL;
}

SHARING_TEST(sync_fd_reimport, .summary = "A semaphore takes one sync fd after another")
{
    struct end end;
    test_step(prepare_reimport(side, &end));
    test_step(request_of(&end, REIMPORT, &(struct request){ .fd = -1 }));
    test_step(check_signaled(&rule_sync_fd_reimported, &end, "after re-importing -1"));
    if (revision_reaches(side.device, SYNC_FDS, AMENDED_REVISION)) {
        cl_properties empty[] = { 0 };
        if (!check_error(sync_fd_reimported, TYPE_NAME, "an empty list of properties",
                         reimport_sync_fd(opencl_semaphore(end), empty, -1), CL_SUCCESS))
            return TEST_FAIL;
        test_step(check_signaled(&rule_sync_fd_reimported, &end, "after re-importing with empty properties"));
    }
    if (!exports_semaphores(side.device, SYNC_FD))
        return TEST_PASS;

    /* A pending signal must replace one that has run. A first import shows that this driver can hold a wait back. */
    struct party *exporter = NULL;
    struct end from;
    test_step(exporting_party(side, SYNC_FD, &exporter));
    test_step(new_exportable(exporter, SYNC_FD, &from));
    test_step(
        check_sync_fd_passes(&rule_external_semaphore_wait_waits, side, &from, &(struct end){ end.party, SYNC_FD, 0 }));
    test_step(new_exportable(exporter, SYNC_FD, &from));
    test_step(import_fd(end.party, SYNC_FD, -1, &end));
    return check_sync_fd_passes(&rule_sync_fd_reimported, side, &from, &end);
}

static void check_reimport_refused(const struct rule *rule, const char *situation, cl_semaphore_khr semaphore, int fd,
                                   cl_int code)
{
    if (attempt_begin(REIMPORT_SYNC_FD, situation)) {
        check_error_among(rule, REIMPORT_SYNC_FD, situation, reimport_sync_fd(semaphore, NULL, fd), &code, 1, __FILE__,
                          __LINE__);
        attempt_end();
    }
}

SHARING_TEST(sync_fd_reimport_errors, .summary = "Re-import refuses other semaphores and invalid fds")
{
    struct end end = { 0 };
    test_step(prepare_reimport(side, &end));
    check_reimport_refused(&rule_semaphore_null_refused, "a NULL semaphore", NULL, -1, CL_INVALID_SEMAPHORE_KHR);
    check_reimport_refused(&rule_sync_fd_reimport_bad_fd_refused, "an fd that is not open", opencl_semaphore(end),
                           CLOSED_FD, CL_INVALID_VALUE);
    cl_semaphore_khr plain = create_semaphore(side.context, PROPERTIES(BINARY_TYPE), NULL);
    if (plain)
        check_reimport_refused(&rule_sync_fd_reimport_needs_sync_fd, "a semaphore that was not imported", plain, -1,
                               CL_INVALID_SEMAPHORE_KHR);
    return TEST_PASS;
}
