#include "connection.h"

SHARED_RULE(
    external_semaphore_wait_waits, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
    .text = "A wait at one end of a shared semaphore does not complete before the signal at the other has run.");
SHARED_RULE(external_semaphore_signal_arrives, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
            .text = "A signal at one end of a shared semaphore ends a wait at the other.");
SHARED_RULE(opaque_fd_payload_shared, .level = SHOULD, .spec = "api#_importing_semaphore_external_handles",
            .text = "A signal at one end of an opaque fd shows in the payload query at the other. The specification "
                    "speaks only of waits and signals.");
SHARED_RULE(sync_fd_payload_copied, .level = SHOULD, .spec = "api#_importing_semaphore_external_handles",
            .text = "The payload query gives 1 after the import of a signaled sync fd. The specification also calls "
                    "every new semaphore unsignaled.");

/* Of a millisecond each, which load stretches. */
enum { GRACE_PAUSES = 1500 };
/* How many times as long as an ordinary signal and wait a shared wait may take on top of that. */
enum { GRACE_FACTOR = 10 };

/* A request that runs on a thread of its own. */
struct pending_request {
    struct party party;
    struct request request;
    struct task *task;
};

static void run_request(void *argument)
{
    struct pending_request *pending = argument;
    pending->party.perform(&pending->party, &pending->request);
}

static struct pending_request *start_request(const struct end *end, enum action action, int fd)
{
    struct pending_request *pending = scratch(sizeof *pending);
    pending->party = end->party;
    pending->request = (struct request){ .action = action, .type = end->type, .semaphore = end->semaphore, .fd = fd };
    pending->task = task_start(run_request, pending);
    return pending;
}

static struct test_outcome finish_request(struct pending_request *pending)
{
    task_join(pending->task);
    return judge_request(pending->party, &pending->request);
}

struct test_outcome begin_passing(cl_uint type, bool with_vulkan)
{
    const char *step =
        with_vulkan ? "passing a signal between OpenCL and Vulkan" : "passing a signal from one end to the other";
    TRY(held_waits_end());
    return stop_unless(step_begin_shared(semaphore_type_text(type), step));
}

static struct test_outcome begin_passing_between(struct party from, const struct end *to)
{
    return begin_passing(to->type, from.kind == VULKAN_PARTY || to->party.kind == VULKAN_PARTY);
}

/* Only such an end can be queried and signaled while it waits. */
static bool is_at_hand(const struct end *end)
{
    return end->party.kind == OPENCL_PARTY && !end->party.is_remote;
}

/* On a simulator, any command may take seconds. */
static unsigned grace_on(struct test_env env)
{
    double start = host_seconds();
    payload_is_reset(env);
    return GRACE_PAUSES + (unsigned)((host_seconds() - start) * 1000 * GRACE_FACTOR);
}

/* That alone proves nothing: a signal counts as lost only if the payload says so too. */
static bool outlasts_grace(const struct pending_request *wait, unsigned pauses)
{
    for (unsigned i = 0; i < pauses; i++) {
        if (task_ends_within(wait->task, 1))
            return false;
    }
    return true;
}

/* A wait whose signal was lost gets another at its own end, which spares the time-out. */
static struct test_outcome finish_wait(const struct rule *rule, struct pending_request *wait, const struct end *end,
                                       bool lost, const char *situation)
{
    if (check_rule(rule, semaphore_type_text(end->type), !lost, text("a wait that ends %s", situation),
                   text("%s still waits, and its payload is 0", end->party.name)))
        return finish_request(wait);
    struct end rescuer = *end;
    TRY(opencl_party(end->party.env, end->party.name, &rescuer.party));
    TRY(act(&rescuer, END_SIGNAL));
    task_join(wait->task);
    return stop_unless(false);
}

static struct test_outcome await_signal(const struct rule *rule, struct end *end, const char *situation)
{
    bool has_payload = is_at_hand(end) && payload_is_reliable(end->party.env);
    cl_ulong payload = has_payload ? payload_at(end) : NO_PAYLOAD;
    unsigned grace = payload == 0 ? grace_on(end->party.env) : 0;
    struct pending_request *wait = start_request(end, AWAIT, -1);
    TRY(finish_wait(rule, wait, end, payload == 0 && outlasts_grace(wait, grace), situation));
    if (has_payload)
        check_rule(end->type == SYNC_FD ? &rule_sync_fd_payload_copied : &rule_opaque_fd_payload_shared,
                   semaphore_type_text(end->type), payload == 1, text("payload 1 %s", situation),
                   payload_text(payload));
    return OUTCOME_OK;
}

struct test_outcome check_signal_arrives(const struct rule *rule, struct party from, struct end *to,
                                         const char *situation)
{
    TRY(begin_passing_between(from, to));
    return end_step_with(await_signal(rule, to, situation));
}

/* Starts the wait, and only then lets the signal go. */
static struct test_outcome check_wait_is_held(const struct rule *rule, struct work pacer, struct end *from,
                                              struct end *to)
{
    struct pending_request *wait = start_request(to, AWAIT, -1);
    let_device_run(pacer);
    bool early = task_ends_within(wait->task, PATIENCE_MILLISECONDS / (to->party.is_remote ? 1U : 5U));
    struct test_outcome signaled = act(from, END_SIGNAL);
    /* One semaphore cannot go from 0 to 1 now that its signal has run, hence the order of the two queries. */
    bool lost = to->type == OPAQUE_FD && is_at_hand(to) && outlasts_grace(wait, GRACE_PAUSES) &&
                pending_payload_of(to->semaphore) == 0 &&
                (is_at_hand(from) ? pending_payload_of(from->semaphore) : payload_at(from)) == 1;
    /* Recorded now, since a wait whose signal failed may never end. */
    bool has_signal = succeeded(signaled, "signaling");
    TRY(finish_wait(&rule_external_semaphore_signal_arrives, wait, to, lost,
                    text("once %s has signaled", from->party.name)));
    TRY(stop_unless(has_signal));
    bool held = check_rule(rule, semaphore_type_text(to->type), !early,
                           text("a wait in %s that lasts until %s signals", to->party.name, from->party.name),
                           "it completed earlier");
    return stop_unless(held || rule->level == SHOULD);
}

static struct test_outcome check_one_way(const struct rule *rule, struct test_env env, struct end *from, struct end *to,
                                         bool used)
{
    /* Vulkan forbids a wait whose signal still depends on the host. */
    if (to->party.kind != VULKAN_PARTY) {
        struct request signal = { .fd = -1 };
        struct work pacer;
        TRY(new_pacer(env, &pacer));
        cl_ulong payload = used ? payload_at(to) : 0;
        TRY(request_of(from, BEGIN_SIGNAL, &signal));
        if (!used || may_wait_again(signal.pending, payload))
            return check_wait_is_held(rule, pacer, from, to);
    }
    TRY(act(from, END_SIGNAL));
    return await_signal(&rule_external_semaphore_signal_arrives, to, text("after %s has signaled", from->party.name));
}

struct test_outcome check_both_ways(struct test_env env, struct end *first, struct end *second)
{
    TRY(begin_passing_between(first->party, second));
    TRY(end_step_with(check_one_way(&rule_external_semaphore_wait_waits, env, first, second, false)));
    TRY(begin_passing_between(first->party, second));
    return end_step_with(check_one_way(&rule_external_semaphore_wait_waits, env, second, first, true));
}

struct test_outcome check_needs_new_signal(const struct rule *rule, struct end *end)
{
    struct end signaler = *end;
    TRY(opencl_party(end->party.env, "a second queue", &signaler.party));
    TRY(begin_passing_between(signaler.party, end));
    return end_step_with(check_one_way(rule, end->party.env, &signaler, end, true));
}

/* An export is a wait, so it may block like one, and nothing forbids an import to. The signal is then let go. */
static struct test_outcome finish_despite_signal(struct pending_request *call, unsigned patience, struct end *from,
                                                 bool *pending)
{
    if (*pending && !task_ends_within(call->task, patience)) {
        *pending = false;
        TRY(act(from, END_SIGNAL));
    }
    return finish_request(call);
}

static struct test_outcome pass_sync_fd(const struct rule *rule, struct test_env env, struct end *from, struct end *to)
{
    struct request signal = { .fd = -1 };
    struct work pacer;
    TRY(new_pacer(env, &pacer));
    TRY(request_of(from, BEGIN_SIGNAL, &signal));
    if (!signal.pending)
        TRY(act(from, END_SIGNAL));
    struct pending_request *export = start_request(from, EXPORT, -1);
    TRY(finish_despite_signal(export, PATIENCE_MILLISECONDS, from, &signal.pending));
    struct pending_request *import = start_request(to, to->semaphore ? REIMPORT : IMPORT, export->request.fd);
    TRY(finish_despite_signal(import, 3 * PATIENCE_MILLISECONDS, from, &signal.pending));
    to->semaphore = import->request.semaphore;
    if (signal.pending)
        return check_wait_is_held(rule, pacer, from, to);
    log_info("the sync fd could not be passed before its signal had run, so only completion was checked");
    return act(to, AWAIT);
}

struct test_outcome check_sync_fd_passes(const struct rule *rule, struct test_env env, struct end *from, struct end *to)
{
    TRY(begin_passing_between(from->party, to));
    step_end();
    /* A step apart, so that a hang here blocks no test of signals that have run. */
    TRY(stop_unless(step_begin_shared(semaphore_type_text(SYNC_FD), "passing a pending signal")));
    return end_step_with(pass_sync_fd(rule, env, from, to));
}
