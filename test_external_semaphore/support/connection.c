#include "connection.h"

#include "gates.h"

SHARED_RULE(
    external_semaphore_wait_waits, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
    .text = "A wait at one end of a shared semaphore does not complete before the signal at the other has run.");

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

static struct errand *start_errand(const struct end *end, enum action action)
{
    struct errand *errand = scratch(sizeof *errand);
    errand->party = end->party;
    errand->request = (struct request){ .action = action, .type = end->type, .semaphore = end->semaphore, .fd = -1 };
    errand->task = task_start(run_errand, errand);
    return errand;
}

static int finish_errand(struct errand *errand)
{
    task_join(errand->task);
    return judge_request(errand->party, &errand->request);
}

/* Starts the wait, and only then lets the signal go. */
static int check_wait_is_held(const struct rule *rule, struct pacer *pacer, struct end *from, struct end *to)
{
    struct errand *wait = start_errand(to, AWAIT);
    let_device_run(pacer);
    bool early = task_ends_within(wait->task, PATIENCE_MILLISECONDS / 5);
    int signaled = act(from, END_SIGNAL);
    test_step(finish_errand(wait));
    test_step(signaled);
    return check_rule(rule, semaphore_type_text(to->type), !early,
                      text("a wait in %s that lasts until %s signals", to->party->name, from->party->name),
                      "it completed earlier")
               ? TEST_PASS
               : TEST_FAIL;
}

static int check_one_way(struct side side, struct end *from, struct end *to)
{
    /* Vulkan forbids a wait whose signal still depends on the host. */
    if (to->party->kind == VULKAN_PARTY) {
        test_step(signal_now(from));
        return act(to, AWAIT);
    }
    struct pacer *pacer = new_pacer(side);
    if (!pacer)
        return TEST_FAIL;
    test_step(act(from, BEGIN_SIGNAL));
    return check_wait_is_held(&rule_external_semaphore_wait_waits, pacer, from, to);
}

/* Two ends that are not connected can only hang, and the timeout's finding then names the handle type. */
static bool begin_passing(const struct end *from, const struct end *to)
{
    return attempt_begin(semaphore_type_text(from->type),
                         text("passing a signal from %s to %s", from->party->name, to->party->name));
}

int check_both_ways(struct side side, struct end *first, struct end *second)
{
    int result = TEST_PASS;
    for (int way = 0; way < 2 && result == TEST_PASS; way++) {
        struct end *from = way ? second : first;
        struct end *to = way ? first : second;
        if (!begin_passing(from, to))
            return TEST_FAIL;
        result = check_one_way(side, from, to);
        attempt_end();
    }
    return result;
}

static int pass_sync_fd(const struct rule *rule, struct side side, struct end *from, struct end *to)
{
    struct request signal = { .fd = -1 };
    struct pacer *pacer = new_pacer(side);
    if (!pacer)
        return TEST_FAIL;
    test_step(request_of(from, BEGIN_SIGNAL, &signal));
    if (!signal.pending)
        test_step(act(from, END_SIGNAL));
    /* An export is a wait, so it may block like one. */
    struct errand *export = start_errand(from, EXPORT);
    bool pending = signal.pending && task_ends_within(export->task, PATIENCE_MILLISECONDS);
    if (signal.pending && !pending)
        test_step(act(from, END_SIGNAL));
    test_step(finish_errand(export));
    test_step(request_of(to, to->semaphore ? REIMPORT : IMPORT, &export->request));
    if (pending)
        return check_wait_is_held(rule, pacer, from, to);
    log_info("%s could not export before its signal had run, so only completion was checked", from->party->name);
    return act(to, AWAIT);
}

int check_sync_fd_passes(const struct rule *rule, struct side side, struct end *from, struct end *to)
{
    if (!begin_passing(from, to))
        return TEST_FAIL;
    int result = pass_sync_fd(rule, side, from, to);
    attempt_end();
    return result;
}
