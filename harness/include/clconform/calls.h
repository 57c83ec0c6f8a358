/* Calling a driver so that a crash or a hang can be pinned on the call.

   Call any function of the registry by its name, from any thread: clCreateBuffer(), clCreateCommandBufferKHR() and the
   rest are the harness's own wrappers. An extension's function comes from the platform under test, and has the
   registry's signature; where the driver lists an older revision, the call is adapted to it if the arguments allow.

   A call that cannot be made ends the test; on another thread or in a callback, it gives CL_BLOCKED. The test is
   blocked by the finding extension_function_present/NAME where a listed extension lacks the function. It is skipped,
   with the reason, where the loader lacks it, the extension is not listed, or no signature is known to fit. */
#ifndef CLCONFORM_CALLS_H
#define CLCONFORM_CALLS_H

#include "clconform/declare.h"

/* Whether the wrapper would make a call whose arguments fit every revision. For a test that can do without the
   function: it skips nothing, though a function that is promised and missing still blocks the test. */
bool can_call(const char *function);
DECLARE_RULE(extension_function_present);

/* The function, or the query of a platform or device, that gave this thread the code: the latest such of its last 16
   calls, else the very last. test_error() names it. The string lasts until the test ends. */
const char *call_that_gave(cl_int code);

/* Put these around a call through a pointer from extension_function(). Any thread may. */
void call_enter(const char *function);
void call_leave(void);

/* One independent step of a test:

       if (step_begin("cl_khr_fp16", "building its probes")) {
           ...
           step_end();
       }

   If the driver crashes or hangs inside, the finding has this subject, and the test runs again in a new worker, where
   step_begin() gives false for the same two strings. Outside an isolated step, a crash ends the test. Steps nest, and
   belong to the thread that the test began on. */
bool step_begin(const char *subject, const char *step);
void step_end(void);

/* The same for a step that does the work of several, but a loss inside it is no finding. When it gives false, the test
   must repeat the work in ordinary steps, which can name the failing subject. */
bool step_begin_tentatively(const char *subject, const char *step);

/* For a step that many tests begin with: once it has cost one of them its worker, it blocks the rest on that device. */
bool step_begin_shared(const char *subject, const char *step);

/* From a clock that never goes back. Never judge a driver by its speed. */
double host_seconds(void);

typedef void (*any_function)(void);

/* For a function that the registry lacks, or to judge the look-up itself.
   Gives CL_SUCCESS with the driver's pointer, which may be NULL, or CL_BLOCKED if asking for it crashes the driver. */
cl_int extension_function(cl_platform_id platform, const char *name, any_function *function);

#endif
