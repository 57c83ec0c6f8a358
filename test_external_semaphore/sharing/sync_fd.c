/* Sync fds: an export takes one signal out of a semaphore, and each import gets a copy of it. */
#include "support/connection.h"
#include "support/descriptors.h"

RULE(sync_fd_minus_one_signaled, .level = MUST, .spec = "api#CL_SEMAPHORE_HANDLE_SYNC_FD_KHR",
     .text = "The sync fd -1 imports as a semaphore that is signaled.");
RULE(sync_fd_export_consumes, .level = MUST, .spec = "api#_exporting_semaphore_external_handles",
     .text = "Exporting a sync fd uses up the signal as a wait does, so the next export stands for the next signal.");
RULE(sync_fd_copy_independent, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
     .text = "Waits and signals on a semaphore imported from a sync fd affect no other semaphore.");
RULE(sync_fd_wait_consumes, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
     .text = "A wait uses up the signal that a sync fd brought, so the next wait needs a signal of its own.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later");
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

static int check_signaled(const struct rule *rule, struct end *end, const char *situation)
{
    return check_signal_arrives(rule, end->party, end, situation);
}

static int check_import_is_signaled(const struct party *exporter, struct end *end, int fd)
{
    return check_signal_arrives(fd == -1 ? &rule_sync_fd_minus_one_signaled : &rule_external_semaphore_signal_arrives,
                                exporter, end, "after importing a signaled sync fd");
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

/* Passes a signal that ran before the export. A lost one shows here without a timeout, so this comes first. */
static int check_finished_signal(struct party *exporter, struct party *importer)
{
    struct end from;
    struct end to;
    int fd = -1;
    test_step(export_after_signal(exporter, SYNC_FD, &from, &fd));
    test_step(import_fd(importer, SYNC_FD, fd, &to));
    test_step(check_import_is_signaled(exporter, &to, fd));
    /* Where signals block, nothing else can show that the export took the signal. */
    if (exporter->kind == OPENCL_PARTY && payload_is_reset(exporter->side) &&
        !check_payload(&rule_sync_fd_export_consumes, TYPE_NAME, "after an export, as after a wait",
                       opencl_semaphore(from), 0))
        return TEST_FAIL;
    return TEST_PASS;
}

/* Then passes two pending signals of one semaphore, each in a sync fd of its own. */
static int check_between(struct side side, struct party *exporter, struct party *importer)
{
    struct end from;
    test_step(check_finished_signal(exporter, importer));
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
    bool imports = imports_semaphores(side.device, SYNC_FD);
    if (imports) {
        test_step(opencl_party(side, "this process", &importer));
        test_step(check_finished_signal(exporter, importer));
    }
    test_step(peer_party(side, imports ? OPENCL_PARTY : POLLING_PARTY, SYNC_FD, &importer));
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

static int check_signal_stays(struct end *signaled, const struct end *bystander, const char *situation)
{
    cl_ulong before = payload_at(bystander);
    test_step(signal_now(signaled));
    cl_ulong after = payload_at(bystander);
    return check_that(sync_fd_copy_independent, TYPE_NAME, after == before,
                      text("%s, %s", payload_text(before), situation), payload_text(after))
               ? TEST_PASS
               : TEST_FAIL;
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
    test_step(export_after_signal(exporter, SYNC_FD, &source, &fd));
    test_step(import_fd(importer, SYNC_FD, fd_copy(fd), &copies[0]));
    test_step(import_fd(importer, SYNC_FD, fd, &copies[1]));
    if (!check_that(sync_fd_copy_independent, TYPE_NAME, copies[0].semaphore != copies[1].semaphore, "two objects",
                    "the same handle twice"))
        return TEST_FAIL;
    test_step(check_import_is_signaled(exporter, &copies[0], fd));
    test_step(check_signaled(&rule_sync_fd_copy_independent, &copies[1], "after a wait on another import of its fd"));

    /* Provisional revisions made such an import temporary, with no word on what a signal then does. */
    if (!revision_reaches(side.device, EXTERNAL_SEMAPHORES, FINAL_REVISION))
        return TEST_PASS;
    test_step(check_needs_new_signal(&rule_sync_fd_wait_consumes, &copies[1]));
    if (!payload_is_reliable(side))
        return TEST_PASS;
    test_step(check_signal_stays(&copies[0], &copies[1], "as before a signal of another import"));
    test_step(act(&copies[0], AWAIT));
    if (exporter->kind != OPENCL_PARTY || payload_at(&source) != 0)
        return TEST_PASS;
    test_step(check_signal_stays(&copies[1], &source, "as before a signal of an imported copy"));
    return check_signal_stays(&source, &copies[0], "as before the exporter's next signal");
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
    test_step(check_finished_signal(exporter, end.party));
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
    if (step_begin(REIMPORT_SYNC_FD, situation)) {
        check_error_among(rule, REIMPORT_SYNC_FD, situation, reimport_sync_fd(semaphore, NULL, fd), &code, 1, __FILE__,
                          __LINE__);
        step_end();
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
    if (!exports_semaphores(side.device, SYNC_FD))
        return TEST_PASS;
    test_step(new_exportable(end.party, SYNC_FD, &end));
    check_reimport_refused(&rule_sync_fd_reimport_needs_sync_fd, "a semaphore that exports sync fds",
                           opencl_semaphore(end), -1, CL_INVALID_SEMAPHORE_KHR);
    return TEST_PASS;
}
