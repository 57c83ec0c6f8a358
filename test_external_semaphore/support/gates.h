/* Showing that a command waits.

   A gate is a user event that holds work back. What completes while it is shut has broken a rule, however slow the
   machine is, so the pauses here only give a faulty driver the time to show itself. That something does complete is
   left to the test's timeout. Open each gate and join each thread before returning. */
#ifndef EXTERNAL_SEMAPHORE_GATES_H
#define EXTERNAL_SEMAPHORE_GATES_H

#include "side.h"

/* A call that takes longer is taken to block, which is legal. */
enum { PATIENCE_MILLISECONDS = 100 };

enum gating {
    BY_EARLIER_WORK, /* a command in front of it in the queue waits for the gate */
    BY_EVENT_LIST,   /* the gate stands in its wait list, between two complete events */
};

/* Holds back the command, which is not yet enqueued. NULL, with a finding, on an error. */
cl_event shut_gate(struct side side, enum gating gating, struct command *command);
bool side_open_gate(cl_event gate);

/* A command that is enqueued and flushed on a thread of its own. */
struct background {
    struct command command;
    /* Enqueues what follows the command, on the same thread; may be NULL. */
    cl_int (*then)(struct background *self);
    void *data;

    struct task *task;
    bool enqueued; /* whether the thread has succeeded; it is safe to read once the thread has ended */
    cl_event event;
};

/* Starts the thread and gives it a moment. */
struct background *side_enqueue_in_background(struct background background);
/* Whether its calls have returned with success by now. */
bool side_is_enqueued(struct background *background);
/* Joins the thread and waits for the command. False, with a finding, if either failed. */
bool side_finish_background(struct background *background);

/* Work that nothing holds back, which shows how long the device takes to get round to things. Make it, and use each
   buffer once, before anything is held back: a driver may wait for an idle device when it first needs a resource. */
struct pacer *side_new_pacer(struct side side); /* NULL, with a finding, on an error */
/* Gives the device the time to run whatever is not held back. */
void side_let_device_run(struct pacer *pacer);
bool side_is_complete(cl_event event);

/* Begins the step that all tests share in which a wait is ended by a signal that was held back. */
bool begin_held_wait(void);
/* False, and the test is blocked, if that step has hung already. */
bool held_waits_end(void);

/* Whether a semaphore that was waited on before may get its next wait while the signal is held back. That is safe only
   once the signal's call has returned, or if the driver itself says that the last wait left it signaled. */
bool may_wait_again(bool signal_returned, cl_ulong payload_before);

/* Checks that a command which only a gate holds back does not complete before the gate opens. */
bool check_command_is_held(const struct rule *rule, struct side side, enum gating gating, struct command command);
/* Checks that work behind a command in an in-order queue waits for that command's events too. */
bool check_later_work_is_held(const struct rule *rule, struct side side, struct command command);

#endif
