/* Names that a release gave to test authors, and that have better ones now. They stay for good. */
#ifndef CLCONFORM_RELEASED_NAMES_H
#define CLCONFORM_RELEASED_NAMES_H

#include "clconform/calls.h"
#include "clconform/checks.h"
#include "clconform/record.h"

/* The query last read or the function last called. New checks name their subject. */
const char *current_subject(void);
#define check(rule, passed, ...) check_that(rule, current_subject(), passed, NULL, text(__VA_ARGS__))

#define attempt_begin step_begin
#define attempt_begin_tentatively step_begin_tentatively
#define attempt_begin_shared step_begin_shared
#define attempt_end step_end

enum demand { DEMAND_NONE = NOT_REQUIRED, DEMAND_UNCLEAR = PERHAPS_REQUIRED, DEMAND_REQUIRED = REQUIRED };
#define record_demand(record, query) ((enum demand)record_requirement(record, query))
#define provider_demand(provider, revision) ((enum demand)provider_requirement(provider, revision))

enum host {
    HOSTS_NOTHING = FROM_TEST,
    HOSTS_DISCOVERY = FROM_DISCOVERY,
    HOSTS_ANSWERS = FROM_READING_ANSWERS,
    HOSTS_CONTEXT = FROM_CONTEXT_SETUP,
    HOSTS_REQUIRED = FROM_REQUIRE_OPTION,
};

#endif
