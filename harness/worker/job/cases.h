/* Running one test on one platform or device. */
#ifndef CLCONFORM_CASES_H
#define CLCONFORM_CASES_H

#include "records.h"

struct case_end {
    enum ending ending;
    const char *reason; /* good until the job ends */
};

/* Runs the test of the job in hand, and releases what it acquired. */
struct case_end run_case(const struct full_record *record);

void require_extension(const char *name);
/* Reports each extension that the user requires and the device lacks. */
void check_required_extensions(const struct full_record *device);

#endif
