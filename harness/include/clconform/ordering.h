/* Holding work back, and seeing what ran. It needs OpenCL 1.2.

   A gate is a user event that holds work back. What completes while it is shut has broken a rule, however slow the
   machine is, so the pauses here only give a faulty driver the time to show itself. That something does complete is
   left to the test's time-out. The harness opens the gates and joins the threads that a test leaves behind. */
#ifndef CLCONFORM_ORDERING_H
#define CLCONFORM_ORDERING_H

#include "clconform/outcomes.h"
#include "clconform/system.h"

/* A call that takes longer is taken to block, which is legal. */
enum { PATIENCE_MILLISECONDS = 100, LONG_PATIENCE_MILLISECONDS = 5 * PATIENCE_MILLISECONDS };

/* A command that is not yet enqueued. */
struct work {
    cl_command_queue queue;
    /* Makes the call with that queue and wait list. It may run on another thread, so `data` comes from scratch(). */
    cl_int (*enqueue)(const struct work *work, cl_event *event);
    void *data;
    cl_uint wait_count;
    const cl_event *wait_list;
};

/* A small fill of a buffer of its own, which has run once: a driver may wait for an idle device when it first needs a
   resource. For the same reason, use each buffer once before anything is held back. */
struct test_outcome new_small_work(struct test_env env, struct work *work);

struct test_outcome new_gate(struct test_env env, cl_event *gate);
cl_int open_gate(cl_event gate);
struct test_outcome new_complete_event(struct test_env env, cl_event *event);

enum gating {
    BY_EARLIER_WORK, /* a command in front of it in the queue waits for the gate */
    BY_EVENT_LIST,   /* the gate stands in its wait list, between two complete events */
};
struct test_outcome hold_back(struct test_env env, enum gating gating, struct work *work, cl_event *gate);

/* Work that is enqueued and flushed on a thread of its own, since the call may block. */
struct background {
    struct work work;
    struct work next; /* enqueued after it on the same thread, unless it is zeroed */
    /* Safe to read once is_enqueued() or finish_background() says so. */
    cl_event event;
    cl_event next_event;
    struct test_outcome outcome;
    struct task *task;
};

/* Starts the thread and gives it a moment. */
struct background *enqueue_in_background(struct background background);
/* Whether its calls have returned with success by now. */
bool is_enqueued(struct background *background);
/* The failure of one of its calls, if the thread has ended with one. */
struct test_outcome outcome_so_far(struct background *background);
/* Whether it is enqueued, and its work is complete. It cannot block. */
bool work_has_run(struct background *background);
/* Joins the thread and waits for its commands. */
struct test_outcome finish_background(struct background *background);

/* Work in a queue of its own, which shows how long the device takes to get round to things. Make it first. */
struct test_outcome new_pacer(struct test_env env, struct work *pacer);
/* Gives the device the time to run whatever is not held back. */
void let_device_run(struct work pacer);
/* It cannot block: where the driver's answer does not come soon, the event counts as incomplete. */
bool is_complete(cl_event event);

/* Fails if work that only a gate holds back completes before the gate opens. */
struct test_outcome work_is_held(struct test_env env, enum gating gating, struct work work);
/* Fails if a command behind the work in its queue completes while the work waits for a gate. */
struct test_outcome later_work_is_held(struct test_env env, struct work work);

#endif
