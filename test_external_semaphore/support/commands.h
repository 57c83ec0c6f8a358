/* Checks that the four enqueue functions have in common. */
#ifndef EXTERNAL_SEMAPHORE_COMMANDS_H
#define EXTERNAL_SEMAPHORE_COMMANDS_H

#include "side.h"

/* Runs a valid command and checks what its event says. False if the command did not run. */
bool check_command_event(const struct rule *rule, struct side side, struct command command);

/* Checks that a command fails with one of two codes. Should the driver take it, it must be able to complete. */
void check_command_refused(const struct rule *rule, const char *situation, struct command command, cl_int code,
                           cl_int other_code);

/* Gives a valid command that would complete at once. False, with a finding, if there is none. */
typedef bool (*command_maker)(struct side side, enum command_kind kind, struct command *command);

void check_null_queue_refused(const struct rule *rule, struct side side, enum command_kind kind, command_maker make);
void check_bad_wait_lists_refused(const struct rule *rule, struct side side, enum command_kind kind,
                                  command_maker make);
/* A failed command may take its context with it, so this makes one of its own. */
int check_failed_event_refused(const struct rule *rule, cl_device_id device, const enum command_kind kinds[2],
                               command_maker make);

/* A user event with that status, in a list of one. NULL, with a finding, on an error. */
const cl_event *ended_event(cl_context context, cl_int status);

#endif
