/* The caller's list of semaphores is its own again once the call has returned. */
#include "support/semaphores.h"

RULE(semaphore_list_copied, .level = SHOULD, .spec = "api#_waiting_on_and_signaling_semaphores",
     .text = "A wait or a signal acts on the semaphores that its list held during the call. The specification says so "
             "of other lists only.");

/* The list names another semaphore, in the same state, by the time that the command runs. */
static struct test_outcome other_is_left_alone(struct test_env env, enum command_kind kind)
{
    cl_semaphore_khr semaphores[2];
    for (size_t i = 0; i < 2; i++) {
        TRY(new_semaphore(env, &semaphores[i]));
        if (kind == WAIT)
            TRY(execute(command_on(env, SIGNAL, semaphores[i])));
    }
    TRY(execute_with_list_reused(env, command_on(env, kind, semaphores[0]), semaphores[1]));
    check_outcome(semaphore_list_copied, command_function(kind),
                  "no change to a semaphore that came into the list later", payload_is(semaphores[1], kind == WAIT));
    return OUTCOME_OK;
}

TEST(semaphore_list_reused, USES_WAITS, .cost = 1, .summary = "The caller may reuse its list of semaphores at once")
{
    if (!payload_is_reliable(test_env))
        return skip_test(UNRELIABLE_PAYLOAD);
    test_error(other_is_left_alone(test_env, SIGNAL), "a signal with a wait list");
    return test_result(other_is_left_alone(test_env, WAIT), "a wait with a wait list");
}
