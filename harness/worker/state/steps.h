/* The worker's own use of the trail. Tests have clconform/calls.h. */
#ifndef CLCONFORM_STEPS_H
#define CLCONFORM_STEPS_H

#include "clconform/calls.h"
#include "state.h"

/* step_begin() for work that belongs to no one test. Where it gives false, the running test is blocked. */
bool step_begin_for(struct filing filing, const char *subject, const char *step);
/* Whether that would give false. It blocks nothing. */
bool step_is_avoided(struct filing filing, const char *subject, const char *step);

void steps_avoid(const char *key, const char *rule, const char *subject);
/* Ends any steps that an early return left open. */
void steps_reset(void);

/* Starts the timeout again, for a test that builds one program after another. */
void note_progress(void);

/* call_enter() that leaves the test's current subject alone. End it with call_leave(). */
void call_enter_quietly(const char *function);
/* Makes this the subject of the call in progress, and of the next check. */
void call_set_subject(const char *subject);
void set_current_subject(const char *subject);
/* Whether this thread has called the driver since it last asked. */
bool take_unjudged_call(void);

#endif
