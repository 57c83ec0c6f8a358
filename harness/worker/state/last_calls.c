#include "last_calls.h"

#include "clconform/checks.h"
#include "clconform/released_names.h"
#include "os_threads.h"
#include "state.h"

enum { KEPT_CALLS = 16 };

static THREAD_LOCAL struct note {
    char subject[TRAIL_NAME_SIZE];
    cl_int code;
} notes[KEPT_CALLS];
static THREAD_LOCAL size_t note_count;
static THREAD_LOCAL bool call_is_unjudged;

void note_answer(const char *subject, cl_int code)
{
    struct note *note = &notes[note_count++ % KEPT_CALLS];
    copy_into(note->subject, sizeof note->subject, subject);
    note->code = code;
}

void note_call(const char *subject, cl_int code)
{
    note_answer(subject, code);
    call_is_unjudged = true;
}

void forget_calls(void)
{
    note_count = 0;
    call_is_unjudged = false;
}

static const struct note *note_before(size_t calls)
{
    return &notes[(note_count - 1 - calls) % KEPT_CALLS];
}

const char *last_call(void)
{
    if (note_count)
        return note_before(0)->subject;
    return worker.job.test ? worker.job.test->name : "";
}

const char *current_subject(void)
{
    return last_call();
}

const char *call_that_gave(cl_int code)
{
    for (size_t i = 0; i < note_count && i < KEPT_CALLS; i++)
        if (note_before(i)->code == code || (i == 0 && note_before(i)->code == CODE_UNKNOWN))
            return text("%s", note_before(i)->subject);
    return text("%s", last_call());
}

bool take_unjudged_call(void)
{
    bool unjudged = call_is_unjudged;
    call_is_unjudged = false;
    return unjudged;
}
