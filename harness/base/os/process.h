/* Starting this program again as a child, and the two ends of the link to it: a pipe each way, a pipe for whatever the
   child prints, and a little shared memory that outlives a crash. */
#ifndef CLCONFORM_PROCESS_H
#define CLCONFORM_PROCESS_H

#include "clconform/common.h"

/* Call first in main(). It leaves the arguments in UTF-8. */
void process_init(int *argc, char ***argv);
/* What starts this very program, even once its file has been removed or replaced. */
const char *process_own_path(void);

/* For a driver in this process: the second ends all processes started since the first, where the system can. */
void process_adopt_descendants(void);
void process_end_descendants(void);

/* POSIX only: "exited with status 3", or with the number of a signal "was killed by SIGSEGV". */
void describe_process_end(char *text, size_t size, bool exited, int number);

struct child;
enum child_stream { CHILD_MESSAGES, CHILD_OUTPUT };

/* Starts this program with one argument. NULL on failure, with errno set. */
struct child *child_start(const char *argument, size_t shared_size);
void *child_shared(struct child *child);
/* It may give up on an interrupt, or on a child that reads nothing for that time. */
void child_send(struct child *child, const void *bytes, size_t size, double seconds);
size_t child_read(struct child *child, enum child_stream stream, void *bytes, size_t capacity); /* never waits */
/* NULL while it runs; then how it ended, such as "was killed by SIGSEGV". */
const char *child_ending(struct child *child);
bool child_ended_well(const struct child *child);
bool child_was_killed(const struct child *child); /* from outside, as when the system is short of memory */
/* Ends the child and all that it started. */
void child_kill(struct child *child);
void child_free(struct child *child);
/* Returns once a child has something to read or has ended, on an interrupt, or after that time. */
void children_wait(struct child *const *children, size_t count, double seconds);

/* In the child: gives the shared memory, or NULL if child_start() did not start this process. What is printed
   from then on is passed on at once, since a driver's last line before a crash is its most useful. */
void *parent_attach(size_t shared_size);
/* It is called on the thread that crashes, if the driver leaves that to the system. It must not allocate or lock. */
void parent_on_crash(void (*note)(void));
bool parent_send(const void *bytes, size_t size);
size_t parent_read(void *bytes, size_t capacity); /* waits; 0 once the parent is gone */

#endif
