/* What a finding saw, in a form that is the same in every run and on every machine with that driver. Pins and `diff`
   compare these. They are worked out from the messages, so that a result file of any release has them. */
#ifndef CLCONFORM_FAILED_CHECKS_H
#define CLCONFORM_FAILED_CHECKS_H

#include "run.h"

/* It ends the value of a lost worker in place of a call that another run might not have come to. */
#define IN_ANY_CALL " in <call>"

struct failed_check {
    char *value; /* "CL_INVALID_VALUE" */
    char *line;  /* the same, and what tells it from other checks with its id: "CL_INVALID_VALUE for a NULL list" */
};
typedef ARRAY_OF(struct failed_check) failed_check_list;

/* Adds one for each of the finding's messages. Without a finding, one for a test that failed with none. */
void add_failed_checks(failed_check_list *checks, const struct result *result, const struct finding *finding);
void failed_checks_free(failed_check_list *checks);

#endif
