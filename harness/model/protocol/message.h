/* What the supervisor and a worker tell each other. Both are the same executable, so this is no stable format. */
#ifndef CLCONFORM_MESSAGE_H
#define CLCONFORM_MESSAGE_H

#include "buffer.h"
#include "clconform/declare.h"

/* A device, or with device = NOWHERE a platform, by its index in the loader's lists. */
enum { NOWHERE = -1 };
struct place {
    int platform;
    int device;
};

/* What a JOB_TEST does of its test. */
struct job_part {
    uint32_t number;
    uint32_t builds_ahead; /* unless it is 0: the job only builds share `number` of so many, and judges nothing */
};

/* Each kind names the fields that it uses. */
enum message_kind {
    /* Settings, for which a worker calls no driver. */
    SET_UP,      /* name: the loader, or ""; subject: the one driver that it must load, or ""; number: NUM_ELEMENTS */
    SET_AVOID,   /* text: the key of an isolated step that lost a worker; name and subject: the finding for it */
    SET_ASSUME,  /* place; name: an extension */
    SET_REQUIRE, /* name: an extension */
    SET_WATCH,   /* name: a rule whose passes are to be reported, or ""; subject: how their subjects begin */
    SET_CAPTURE, /* from now on, report each call that a capture can hold */
    SET_RECORD,  /* from now on, send the notes for a reproducer. name: the id of its finding */
    SET_TRACE,   /* from now on, report every call */
    SET_FATAL_CALL, /* bytes: a struct captured_call that lost a worker */
    SET_REPLAY,     /* bytes: the next part of a capture's text; number: 1 for the last */
    SET_IDENTITY,   /* what an EVENT_IDENTITY of the run has told */
    SET_GIVEN_UP,   /* place: it hangs too often, so discovery asks it nothing more */
    SET_BUILT,      /* what an EVENT_BUILT has told */

    /* Jobs. A worker ends each with EVENT_DONE. */
    JOB_DISCOVER,
    JOB_LOAD,     /* makes only the calls that a loader makes as it starts */
    JOB_DESCRIBE, /* place */
    JOB_TEST,     /* place; name: the test; bytes: a struct job_part */
    JOB_CAPTURE,  /* place */
    JOB_SET_UP,   /* place: a device, whose context it makes */
    JOB_LINGER,   /* number: the milliseconds for which it does nothing */
    JOB_FINISH,

    EVENT_TARGET,  /* place; number: 1 for a default device, or for a platform whose devices are not known */
    EVENT_ANSWER,  /* place; number: the query; bytes */
    EVENT_REFUSAL, /* place; number: the query; text: why there is no answer */
    /* A finding may have bytes: a kernel that shows it; and then text: its build log. */
    EVENT_FINDING,   /* name: the rule; subject, expected, actual, source; place and origin, unless it is the test's own
                      */
    EVENT_BLOCKED,   /* name and subject: the finding that keeps the test from a check; place: where that is filed */
    EVENT_PASSED,    /* name and subject; place and origin as for a finding */
    EVENT_EXERCISED, /* name: an extension */
    EVENT_MINIMUM,   /* name: a query; number: the least that the test's device may answer */
    EVENT_IMAGE_FORMATS, /* name: a type of image and a kind of access; text: what the test's device lists */
    EVENT_LOG,           /* text, number: whether it is a detail */
    EVENT_CAPTURED,      /* bytes: a call and its outcome */
    EVENT_NOTE,          /* number: a note_kind; name, place; bytes: its note_numbers, then its own bytes */
    EVENT_CALLING,       /* bytes: a call that is about to be made, as text; number: its thread */
    EVENT_CALLED,        /* the same once it has returned */
    EVENT_LOST,          /* name: a rule; text: how the captured process ended in this call */
    EVENT_IDENTITY,      /* place; bytes: what later workers must find there */
    EVENT_BUILT,         /* place; name: a test; subject: its batch; bytes: two size_t, a range of probes that build */
    EVENT_SHORTAGE, /* a call failed as it might under load, so what the job finds from now on is to be confirmed */
    EVENT_FATAL,    /* text: why nothing can run */
    EVENT_DONE,     /* number: an ending; text: the reason for it */
};

enum ending {
    ENDING_NOT_RUN,
    ENDING_RAN,
    ENDING_UNSUPPORTED,  /* the device lacks what the test declares that it needs */
    ENDING_SKIPPED,      /* by the test itself, or by the baseline */
    ENDING_NOT_REPLAYED, /* a skip that a live run would not have */
    ENDING_STOPPED,      /* early, at a finding */
    ENDING_FAILED,       /* with no finding to show for it */
    ENDING_UNAVAILABLE,  /* the device could not be had: it is not available, has vanished, or is another one */
    ENDING_LOST,         /* with its worker */
};
enum { ENDING_COUNT = ENDING_LOST + 1 };

/* A string that is NULL when sent arrives as "". */
struct message {
    enum message_kind kind;
    struct place place;
    enum finding_origin origin;
    int64_t number;
    const char *name;
    const char *subject;
    const char *expected;
    const char *actual;
    const char *source;
    const char *text;
    const void *bytes;
    size_t size;
};

/* Longer strings are cut. */
enum { LONGEST_MESSAGE_STRING = 16384, LARGEST_MESSAGE_BYTES = 1 << 20 };

void message_encode(struct buffer *out, const struct message *message);

/* Decodes the first message in the bytes, into which its strings then point. A driver can scribble on a worker, so
   nothing about them is trusted. */
enum decoding { DECODED, DECODE_NEEDS_MORE, DECODE_CORRUPT };
enum decoding message_decode(const char *bytes, size_t size, struct message *message, size_t *used);
/* For going through messages that this process has encoded. `at` starts at 0. */
bool message_next(const struct buffer *encoded, size_t *at, struct message *message);

#endif
