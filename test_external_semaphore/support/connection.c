#include "connection.h"

#include "gates.h"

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

struct errand {
    struct party *party;
    struct request request;
    struct task *task;
};

static void run_errand(void *argument)
{
    struct errand *errand = argument;
    errand->party->perform(errand->party, &errand->request);
}

static struct errand *start_errand(const struct end *end, enum action action, int fd)
{
    struct errand *errand = scratch(sizeof *errand);
    errand->party = end->party;
    errand->request = (struct request){ .action = action, .type = end->type, .semaphore = end->semaphore, .fd = fd };
    errand->task = task_start(run_errand, errand);
    return errand;
}

static int finish_errand(struct errand *errand)
{
    task_join(errand->task);
    return judge_request(errand->party, &errand->request);
}

bool begin_passing(cl_uint type, bool with_vulkan)
{
    return held_waits_end() &&
           step_begin_shared(semaphore_type_text(type), with_vulkan ? "passing a signal between OpenCL and Vulkan"
                                                                    : "passing a signal from one end to the other");
}

static bool begin_passing_between(const struct party *from, const struct end *to)
{
    return begin_passing(to->type, from->kind == VULKAN_PARTY || to->party->kind == VULKAN_PARTY);
}

/* Only such an end can be queried and signaled while it waits. */
static bool is_at_hand(const struct end *end)
{
    return end->party->kind == OPENCL_PARTY && !end->party->is_remote;
}

/* On a simulator, any command may take seconds. */
static unsigned grace_on(struct side side)
{
    double start = host_seconds();
    payload_is_reset(side);
    return GRACE_PAUSES + (unsigned)((host_seconds() - start) * 1000 * GRACE_FACTOR);
}

/* That alone proves nothing: a signal counts as lost only if the payload says so too. */
static bool outlasts_grace(const struct errand *wait, unsigned pauses)
{
    for (unsigned i = 0; i < pauses; i++) {
        if (task_ends_within(wait->task, 1))
            return false;
    }
    return true;
}

/* A wait whose signal was lost gets another at its own end, which spares the timeout. */
static int finish_wait(const struct rule *rule, struct errand *wait, const struct end *end, bool lost,
                       const char *situation)
{
    if (check_rule(rule, semaphore_type_text(end->type), !lost, text("a wait that ends %s", situation),
                   text("%s still waits, and its payload is 0", end->party->name)))
        return finish_errand(wait);
    struct end rescuer = *end;
    test_step(opencl_party(end->party->side, end->party->name, &rescuer.party));
    test_step(signal_now(&rescuer));
    task_join(wait->task);
    return TEST_FAIL;
}

static int await_signal(const struct rule *rule, struct end *end, const char *situation)
{
    bool has_witness = is_at_hand(end) && payload_is_reliable(end->party->side);
    cl_ulong payload = has_witness ? payload_at(end) : UINT64_MAX;
    unsigned grace = payload == 0 ? grace_on(end->party->side) : 0;
    struct errand *wait = start_errand(end, AWAIT, -1);
    test_step(finish_wait(rule, wait, end, payload == 0 && outlasts_grace(wait, grace), situation));
    if (has_witness)
        check_rule(end->type == SYNC_FD ? &rule_sync_fd_payload_copied : &rule_opaque_fd_payload_shared,
                   semaphore_type_text(end->type), payload == 1, text("payload 1 %s", situation),
                   payload_text(payload));
    return TEST_PASS;
}

int check_signal_arrives(const struct rule *rule, const struct party *from, struct end *to, const char *situation)
{
    if (!begin_passing_between(from, to))
        return TEST_FAIL;
    int result = await_signal(rule, to, situation);
    step_end();
    return result;
}

/* Starts the wait, and only then lets the signal go. */
static int check_wait_is_held(const struct rule *rule, struct pacer *pacer, struct end *from, struct end *to)
{
    struct errand *wait = start_errand(to, AWAIT, -1);
    side_let_device_run(pacer);
    bool early = task_ends_within(wait->task, PATIENCE_MILLISECONDS / (to->party->is_remote ? 1U : 5U));
    int signaled = act(from, END_SIGNAL);
    /* One semaphore cannot go from 0 to 1 now that its signal has run, hence the order of the two queries. */
    bool lost = to->type == OPAQUE_FD && is_at_hand(to) && outlasts_grace(wait, GRACE_PAUSES) && payload_at(to) == 0 &&
                payload_at(from) == 1;
    test_step(finish_wait(&rule_external_semaphore_signal_arrives, wait, to, lost,
                          text("once %s has signaled", from->party->name)));
    test_step(signaled);
    return check_rule(rule, semaphore_type_text(to->type), !early,
                      text("a wait in %s that lasts until %s signals", to->party->name, from->party->name),
                      "it completed earlier")
               ? TEST_PASS
               : TEST_FAIL;
}

static int check_one_way(const struct rule *rule, struct side side, struct end *from, struct end *to, bool used)
{
    struct request signal = { .fd = -1 };
    /* Vulkan forbids a wait whose signal still depends on the host. */
    if (to->party->kind != VULKAN_PARTY) {
        struct pacer *pacer = side_new_pacer(side);
        if (!pacer)
            return TEST_FAIL;
        cl_ulong payload = used ? payload_at(to) : 0;
        test_step(request_of(from, BEGIN_SIGNAL, &signal));
        if (!used || may_wait_again(signal.pending, payload))
            return check_wait_is_held(rule, pacer, from, to);
    }
    test_step(act(from, END_SIGNAL));
    return await_signal(&rule_external_semaphore_signal_arrives, to, text("after %s has signaled", from->party->name));
}

int check_both_ways(struct side side, struct end *first, struct end *second)
{
    if (!begin_passing_between(first->party, second))
        return TEST_FAIL;
    int result = check_one_way(&rule_external_semaphore_wait_waits, side, first, second, false);
    if (result == TEST_PASS)
        result = check_one_way(&rule_external_semaphore_wait_waits, side, second, first, true);
    step_end();
    return result;
}

int check_needs_new_signal(const struct rule *rule, struct end *end)
{
    struct end signaler = *end;
    test_step(opencl_party(end->party->side, "a second queue", &signaler.party));
    if (!begin_passing_between(signaler.party, end))
        return TEST_FAIL;
    int result = check_one_way(rule, end->party->side, &signaler, end, true);
    step_end();
    return result;
}

/* An export is a wait, so it may block like one, and nothing forbids an import to. The signal is then let go. */
static int finish_despite_signal(struct errand *errand, unsigned patience, struct end *from, bool *pending)
{
    if (*pending && !task_ends_within(errand->task, patience)) {
        *pending = false;
        test_step(act(from, END_SIGNAL));
    }
    return finish_errand(errand);
}

static int pass_sync_fd(const struct rule *rule, struct side side, struct end *from, struct end *to)
{
    struct request signal = { .fd = -1 };
    struct pacer *pacer = side_new_pacer(side);
    if (!pacer)
        return TEST_FAIL;
    test_step(request_of(from, BEGIN_SIGNAL, &signal));
    if (!signal.pending)
        test_step(act(from, END_SIGNAL));
    struct errand *export = start_errand(from, EXPORT, -1);
    test_step(finish_despite_signal(export, PATIENCE_MILLISECONDS, from, &signal.pending));
    struct errand *import = start_errand(to, to->semaphore ? REIMPORT : IMPORT, export->request.fd);
    test_step(finish_despite_signal(import, 3 * PATIENCE_MILLISECONDS, from, &signal.pending));
    to->semaphore = import->request.semaphore;
    if (signal.pending)
        return check_wait_is_held(rule, pacer, from, to);
    log_info("the sync fd could not be passed before its signal had run, so only completion was checked");
    return act(to, AWAIT);
}

int check_sync_fd_passes(const struct rule *rule, struct side side, struct end *from, struct end *to)
{
    if (!begin_passing_between(from->party, to))
        return TEST_FAIL;
    int result = pass_sync_fd(rule, side, from, to);
    step_end();
    return result;
}
