/* What a worker tells of a test for `clconform reproduce`: its calls, and what else its checks rest on. */
#ifndef CLCONFORM_NOTE_H
#define CLCONFORM_NOTE_H

#include "call_copy.h"
#include "message.h"

/* Each kind names the fields that it uses. */
enum note_kind {
    NOTE_JOB,        /* a job begins. name: its test, or ""; place */
    NOTE_ROOT,       /* address: a platform or a root device; place */
    NOTE_STEP_BEGIN, /* name: its subject; number: a step_kind */
    NOTE_STEP_END,
    NOTE_MISUSE,  /* the step that has just begun makes a call that must be refused */
    NOTE_AFRESH,  /* the calls from here on show the finding by themselves */
    NOTE_CHECK,   /* one that is not just that a call succeeded */
    NOTE_CALLING, /* bytes: a call_copy, then its data; number: the thread; address: not 0 with an older signature */
    NOTE_CALLED,  /* the same; size: of the memory that its result points to */
    NOTE_GUARDED, /* number: the last so many calls were one query; address and size: bytes spoilt before and behind */
    NOTE_ANSWER,  /* a cached answer was used. address: whose; size: the query; number: the error; bytes */
    NOTE_LISTED,  /* address: whose list, or 0 for the job's; name: an extension; number: whether it is there */
    NOTE_BLOCK,   /* host memory that the next call is given. address, size; bytes: what it holds, if that is known */
    NOTE_HOST_WROTE,    /* address, bytes: the test stored them where the driver can see */
    NOTE_HOST_SAW,      /* address, bytes: the driver had stored them when the last call returned */
    NOTE_POINTED_TO,    /* address, bytes: a pointer within an argument of the next call leads to them */
    NOTE_PATTERN,       /* number, size: of a fill_pattern() */
    NOTE_WRONG_BYTES,   /* address; bytes: what should be there; size: the offset of the first that is not */
    NOTE_SUSPECT_BYTES, /* address; bytes: what should not be there */
    NOTE_RIGHT,         /* number: how the last query is to be judged; name: the type; size, bytes: as that says */
    NOTE_CALLBACKS,     /* address: user data; number: how often its callback had run; size: as which of all; bytes: the
                           status that it got */
    NOTE_PAUSE,
    /* For each of these, number is a file descriptor. */
    NOTE_DESCRIPTOR_COPY, /* size: the copy */
    NOTE_DESCRIPTOR_CLOSED,
    NOTE_FOREIGN_MEMORY, /* name: who made it; size */
    NOTE_FOREIGN_STORE,  /* address, size: the host's memory */
    NOTE_FOREIGN_LOAD,   /* the same */
    NOTE_FOREIGN_RELEASE,
    NOTE_UNSEEN, /* name: something that the test used, and that no note can tell of */
    NOTE_KIND_COUNT,
};

enum rightness {
    RIGHT_NUMBER,     /* bytes */
    RIGHT_AT_LEAST,   /* bytes */
    RIGHT_ARRAY,      /* bytes; size: of an element */
    RIGHT_STRING,     /* bytes */
    RIGHT_SIZE,       /* size, from the call for the size alone */
    RIGHT_SOME_SIZE,  /* any but the one that this call gave */
    RIGHT_IS_UNKNOWN, /* but that one call shows the fault */
};

enum step_kind { STEP_OF_HARNESS, STEP_OF_TEST };

enum { LARGEST_NOTE = 768 << 10 };

struct note_numbers {
    uint64_t address;
    uint64_t size;
    int64_t number;
};

#endif
