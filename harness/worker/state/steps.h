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

/* call_enter() for the harness's own calls, which no prerequisite of the test is about. End them with call_leave(). */
void call_enter_quietly(const char *function);
void call_enter_for(const char *function, const char *subject);
/* Says only that this call is in progress, as it is again once a callback's own call has returned. */
void trail_mark_call(const char *function, const char *subject);

/* For the handler of a crash, on the thread that has it. */
void trail_mark_crash(void);

#endif
