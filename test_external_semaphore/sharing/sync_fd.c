/* Sync fds: an export takes one signal out of a semaphore, and each import gets a copy of it. */
#include "support/connection.h"
#include "support/descriptors.h"
#include "support/queries.h"

RULE(sync_fd_minus_one_signaled, .level = MUST, .spec = "api#CL_SEMAPHORE_HANDLE_SYNC_FD_KHR",
     .text = "The sync fd -1 imports as a semaphore that is signaled.");
RULE(sync_fd_export_consumes, .level = MUST, .spec = "api#_exporting_semaphore_external_handles",
     .text = "Exporting a sync fd uses up the signal as a wait does, so the next export stands for the next signal.");
RULE(sync_fd_copy_independent, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
     .text = "Waits and signals on a semaphore imported from a sync fd affect no other semaphore.");
RULE(sync_fd_wait_consumes, .level = SHOULD, .spec = "api#CL_SEMAPHORE_HANDLE_SYNC_FD_KHR",
     .text = "A wait uses up the signal that a sync fd brought, so the next wait needs a signal of its own. The "
             "specification calls that payload temporary, and does not say what follows it.",
     .binds = "cl_khr_external_semaphore 1.0.0 and later");
RULE(sync_fd_reimport_needs_sync_fd, .level = MUST, .spec = "api#clReImportSemaphoreSyncFdKHR",
     .text = "Re-import into a semaphore that was not imported from a sync fd fails with CL_INVALID_SEMAPHORE_KHR.",
     .binds = "cl_khr_external_semaphore_sync_fd 0.9.2 and later", .subjects_were_split = true);
RULE(sync_fd_reimport_bad_fd_refused, .level = MUST, .spec = "api#clReImportSemaphoreSyncFdKHR",
     .text = "Re-import of an invalid file descriptor fails with CL_INVALID_VALUE.",
     .binds = "cl_khr_external_semaphore_sync_fd 0.9.2 and later", .subjects_were_split = true);

#define TYPE_NAME "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR"

static struct test_outcome check_signaled(const struct rule *rule, struct end *end, const char *situation)
{
    return check_signal_arrives(rule, end->party, end, situation);
}

static struct test_outcome check_import_is_signaled(struct party exporter, struct end *end, int fd)
{
    return check_signal_arrives(fd == -1 ? &rule_sync_fd_minus_one_signaled : &rule_external_semaphore_signal_arrives,
                                exporter, end, "after importing a signaled sync fd");
}

static struct test_outcome import_minus_one(struct test_env env, struct end *end)
{
    struct party importer;
    TRY(needs_direction(env.device, SYNC_FD, true));
    TRY(opencl_party(env, "the importer", &importer));
    TRY(import_fd(importer, SYNC_FD, -1, end));
    return check_signaled(&rule_sync_fd_minus_one_signaled, end, "after importing -1");
}

TEST(sync_fd_minus_one, SHARES_SEMAPHORES, .summary = "The sync fd -1 stands for a signal that has run")
{
    return test_result(import_minus_one(test_env, &(struct end){ .type = SYNC_FD }), SHARING);
}

/* Passes a signal that ran before the export. A lost one shows here without a time-out, so this comes first. */
static struct test_outcome check_finished_signal(struct party exporter, struct party importer)
{
    struct end from;
    struct end to;
    int fd = -1;
    TRY(export_after_signal(exporter, SYNC_FD, &from, &fd));
    TRY(import_fd(importer, SYNC_FD, fd, &to));
    TRY(check_import_is_signaled(exporter, &to, fd));
    /* Where signals block, nothing else can show that the export took the signal. */
    if (exporter.kind != OPENCL_PARTY || !payload_is_reset(exporter.env))
        return OUTCOME_OK;
    return stop_unless(check_outcome(sync_fd_export_consumes, TYPE_NAME, "payload 0 after an export, as after a wait",
                                     payload_is(from.semaphore, 0)));
}

/* Then passes two pending signals of one semaphore, each in a sync fd of its own. */
static struct test_outcome check_between(struct test_env env, struct party exporter, struct party importer)
{
    struct end from;
    TRY(check_finished_signal(exporter, importer));
    TRY(new_exportable(exporter, SYNC_FD, &from));
    TRY(check_sync_fd_passes(&rule_external_semaphore_wait_waits, env, &from,
                             &(struct end){ importer, SYNC_FD, NULL }));
    return check_sync_fd_passes(&rule_sync_fd_export_consumes, env, &from, &(struct end){ importer, SYNC_FD, NULL });
}

static struct test_outcome check_polling(struct test_env env)
{
    struct party exporter;
    TRY(needs_direction(env.device, SYNC_FD, false));
    TRY(exporting_party(env, SYNC_FD, &exporter));
    return check_between(env, exporter, polling_party());
}

TEST(sync_fd_poll, SHARES_SEMAPHORES,
     .summary = "An exported sync fd becomes readable when its signal has run, and not before")
{
    return test_result(check_polling(test_env), SHARING);
}

static struct test_outcome check_other_context(struct test_env env)
{
    struct test_env other = env;
    struct party exporter;
    struct party importer;
    TRY(needs_direction(env.device, SYNC_FD, true));
    TRY(exporting_party(env, SYNC_FD, &exporter));
    TRY(use_spare_context(&other));
    TRY(opencl_party(other, "another context", &importer));
    return check_between(env, exporter, importer);
}

TEST(sync_fd_other_context, SHARES_SEMAPHORES, .cost = 1, .shares_spare_context = true,
     .summary = "A sync fd carries a signal into another context")
{
    return test_result(check_other_context(test_env), SHARING);
}

static struct test_outcome check_other_process(struct test_env env)
{
    struct party exporter;
    struct party importer;
    TRY(needs_handle_type(env.device, SYNC_FD));
    TRY(exporting_party(env, SYNC_FD, &exporter));
    bool imports = imports_semaphores(env.device, SYNC_FD);
    if (imports) {
        TRY(opencl_party(env, "this process", &importer));
        TRY(check_finished_signal(exporter, importer));
    }
    TRY(peer_party(env, imports ? OPENCL_PARTY : POLLING_PARTY, SYNC_FD, &importer));
    return check_between(env, exporter, importer);
}

TEST(sync_fd_other_process, SHARES_SEMAPHORES, .cost = 2, .summary = "A sync fd carries a signal into another process")
{
    return test_result(check_other_process(test_env), SHARING);
}

static struct test_outcome check_with_vulkan(struct test_env env, bool from_vulkan)
{
    struct party opencl;
    struct party vulkan;
    TRY(needs_direction(env.device, SYNC_FD, from_vulkan));
    TRY(vulkan_party(env, SYNC_FD, from_vulkan, &vulkan));
    TRY(opencl_party(env, "OpenCL", &opencl));
    return from_vulkan ? check_between(env, vulkan, opencl) : check_between(env, opencl, vulkan);
}

TEST(sync_fd_from_vulkan, SHARES_SEMAPHORES, .cost = 1, .summary = "A sync fd carries a signal from Vulkan")
{
    return test_result(check_with_vulkan(test_env, true), SHARING);
}

TEST(sync_fd_to_vulkan, SHARES_SEMAPHORES, .cost = 1, .summary = "A sync fd carries a signal to Vulkan")
{
    return test_result(check_with_vulkan(test_env, false), SHARING);
}

static struct test_outcome check_signal_stays(struct end *signaled, const struct end *bystander, const char *situation)
{
    cl_ulong before = payload_at(bystander);
    TRY(act(signaled, END_SIGNAL));
    cl_ulong after = payload_at(bystander);
    return stop_unless(check_that(sync_fd_copy_independent, TYPE_NAME, after == before,
                                  text("%s, %s", payload_text(before), situation), payload_text(after)));
}

/* Both copies have been waited on, before and after. */
static struct test_outcome check_signals_stay(struct end *source, struct end copies[2])
{
    TRY(check_signal_stays(&copies[0], &copies[1], "as before a signal of another import"));
    TRY(act(&copies[0], AWAIT));
    if (source->party.kind != OPENCL_PARTY || payload_at(source) != 0)
        return OUTCOME_OK;
    TRY(check_signal_stays(&copies[1], source, "as before a signal of an imported copy"));
    TRY(act(&copies[1], AWAIT));
    return check_signal_stays(source, &copies[0], "as before the exporter's next signal");
}

static struct test_outcome check_copies(struct test_env env)
{
    struct party exporter;
    struct party importer;
    struct end source;
    struct end copies[2];
    int fd = -1;
    TRY(needs_direction(env.device, SYNC_FD, true));
    TRY(exporting_party(env, SYNC_FD, &exporter));
    TRY(opencl_party(env, "the importer", &importer));
    TRY(export_after_signal(exporter, SYNC_FD, &source, &fd));
    TRY(import_fd(importer, SYNC_FD, fd_copy(fd), &copies[0]));
    TRY(import_fd(importer, SYNC_FD, fd, &copies[1]));
    TRY(stop_unless(check_that(sync_fd_copy_independent, TYPE_NAME, copies[0].semaphore != copies[1].semaphore,
                               "two objects", "the same handle twice")));
    TRY(check_import_is_signaled(exporter, &copies[0], fd));
    TRY(check_signaled(&rule_sync_fd_copy_independent, &copies[1], "after a wait on another import of its fd"));

    /* Provisional revisions made such an import temporary, with no word on what a signal then does. */
    if (!revision_reaches(env.device, EXTERNAL_SEMAPHORES, FINAL_REVISION))
        return OUTCOME_OK;
    if (payload_is_reliable(env))
        TRY(check_signals_stay(&source, copies));
    /* Last, since a driver that lets this wait pass may be right, and its semaphore then has a signal to spare. */
    return check_needs_new_signal(&rule_sync_fd_wait_consumes, &copies[1]);
}

TEST(sync_fd_copies, SHARES_SEMAPHORES, .cost = 1, .summary = "Two imports of one sync fd are independent semaphores")
{
    return test_result(check_copies(test_env), SHARING);
}

static struct test_outcome prepare_reimport(struct test_env env, struct end *end)
{
    TRY(needs_direction(env.device, SYNC_FD, true));
    if (!revision_reaches(env.device, SYNC_FDS, CL_MAKE_VERSION(0U, 9U, 2U)))
        return SKIPPED("re-import needs " SYNC_FDS " 0.9.2 or later");
    return import_minus_one(env, end);
}

static struct test_outcome check_reimport(struct test_env env)
{
    struct end end;
    TRY(prepare_reimport(env, &end));
    TRY(request_of(&end, REIMPORT, &(struct request){ .fd = -1 }));
    TRY(check_signaled(&rule_sync_fd_reimported, &end, "after re-importing -1"));
    if (revision_reaches(env.device, SYNC_FDS, AMENDED_REVISION)) {
        cl_properties empty[] = { 0 };
        TRY(stop_unless(check_outcome(sync_fd_reimported, TYPE_NAME, "a re-import with an empty list of properties",
                                      clReImportSemaphoreSyncFdKHR(end.semaphore, empty, -1))));
        TRY(check_signaled(&rule_sync_fd_reimported, &end, "after re-importing with empty properties"));
    }
    if (!exports_semaphores(env.device, SYNC_FD))
        return OUTCOME_OK;

    /* A pending signal must replace one that has run. A first import shows that this driver can hold a wait back. */
    struct party exporter;
    struct end from;
    TRY(exporting_party(env, SYNC_FD, &exporter));
    TRY(check_finished_signal(exporter, end.party));
    TRY(new_exportable(exporter, SYNC_FD, &from));
    TRY(check_sync_fd_passes(&rule_external_semaphore_wait_waits, env, &from,
                             &(struct end){ end.party, SYNC_FD, NULL }));
    TRY(new_exportable(exporter, SYNC_FD, &from));
    TRY(import_fd(end.party, SYNC_FD, -1, &end));
    return check_sync_fd_passes(&rule_sync_fd_reimported, env, &from, &end);
}

TEST(sync_fd_reimport, SHARES_SEMAPHORES, .summary = "A semaphore takes one sync fd after another")
{
    return test_result(check_reimport(test_env), SHARING);
}

TEST(sync_fd_reimport_queries, SHARES_SEMAPHORES, .cost = 1,
     .summary = "After a re-import, the queries are those of a new import")
{
    /* The fd is -1 both times, so it does not matter which of the two the properties name. */
    const cl_properties properties[] = { BINARY_TYPE, SYNC_FD, FD_PROPERTY(-1), 0 };
    const struct creation creation = { "the sync fd -1, after a re-import", properties,
                                       .count = ARRAY_COUNT(properties) };
    struct end end;
    test_error(prepare_reimport(test_env, &end), "importing -1");
    test_error(request_of(&end, REIMPORT, &(struct request){ .fd = -1 }), "importing -1 again");
    check_semaphore_queries(test_env, end.semaphore, creation);
    return TEST_PASS;
}

TEST(sync_fd_reimport_errors, SHARES_SEMAPHORES, .summary = "Re-import refuses other semaphores and invalid fds")
{
    const char *function = action_function(REIMPORT);
    struct end end;
    test_error(prepare_reimport(test_env, &end), "importing -1");
    expect_error(semaphore_null_refused, function, "a NULL semaphore", clReImportSemaphoreSyncFdKHR(NULL, NULL, -1),
                 CL_INVALID_SEMAPHORE_KHR);
    expect_error(sync_fd_reimport_bad_fd_refused, function, "an fd that is not open",
                 clReImportSemaphoreSyncFdKHR(end.semaphore, NULL, CLOSED_FD), CL_INVALID_VALUE);
    cl_semaphore_khr plain = semaphore_if_any(test_env);
    if (plain)
        expect_error(sync_fd_reimport_needs_sync_fd, function, "a semaphore that was not imported",
                     clReImportSemaphoreSyncFdKHR(plain, NULL, -1), CL_INVALID_SEMAPHORE_KHR);
    if (!exports_semaphores(device, SYNC_FD))
        return TEST_PASS;
    test_error(new_exportable(end.party, SYNC_FD, &end), "creating an exportable semaphore");
    expect_error(sync_fd_reimport_needs_sync_fd, function, "a semaphore that exports sync fds",
                 clReImportSemaphoreSyncFdKHR(end.semaphore, NULL, -1), CL_INVALID_SEMAPHORE_KHR);
    return TEST_PASS;
}
