/* Ending a test that cannot go on, because a fact that it asked for is unknown or a call cannot be made. It ends
   there, as at a failed test_error(), and the harness releases what it acquired. */
#ifndef CLCONFORM_WORKER_EARLY_END_H
#define CLCONFORM_WORKER_EARLY_END_H

#include "clconform/common.h"

/* Gives what the test returns, or TEST_FAIL if it is ended early. */
int run_until_cut_short(int (*test)(const void *data), const void *data);

/* Says that the job cannot go on. The reason has been reported. */
void cut_short(void);
bool is_cut_short(void);

/* Does not return to a test that is cut short. It does return where no test can be left: outside one, on another
   thread, and while the end is held off. Such a test ends at its own thread's next check. */
void end_test_if_cut_short(void);

/* Around what must not be left half done, such as a call to the driver. They nest. */
void hold_early_end(void);
void allow_early_end(void);

#endif
