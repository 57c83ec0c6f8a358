#include "spec_testing.h"

#include "os.h"
#include "os_threads.h"

struct counter {
    struct os_mutex *mutex;
    unsigned value;
};

static void count_once(void *argument)
{
    struct counter *counter = argument;
    os_mutex_lock(counter->mutex);
    counter->value++;
    os_mutex_unlock(counter->mutex);
}

static void a_thread_waits_for_a_mutex_that_was_locked_twice(MAYBE_UNUSED void **state)
{
    static struct counter counter;
    counter.mutex = os_mutex_create();
    os_mutex_lock(counter.mutex);
    os_mutex_lock(counter.mutex);
    struct os_thread *thread = os_thread_start(count_once, &counter);
    os_mutex_unlock(counter.mutex);
    assert_false(os_thread_ends_within(thread, 50));
    assert_int_equal(counter.value, 0);

    os_mutex_unlock(counter.mutex);
    os_thread_wait(thread);
    assert_true(os_thread_ends_within(thread, 0));
    assert_int_equal(counter.value, 1);
    os_thread_free(thread);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(a_thread_waits_for_a_mutex_that_was_locked_twice) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
