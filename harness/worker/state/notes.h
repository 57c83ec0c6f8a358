/* Notes for a reproducer. Unless one is being made, this does nothing. */
#ifndef CLCONFORM_WORKER_NOTES_H
#define CLCONFORM_WORKER_NOTES_H

#include "note.h"

struct note_to_send {
    enum note_kind kind;
    const char *name;
    struct place place;
    const void *address;
    uint64_t size;
    int64_t number;
    const void *bytes; /* left out if there are more than LARGEST_NOTE */
    size_t byte_count;
};
void send_note(struct note_to_send note);
#define NOTE(...) send_note((struct note_to_send){ .kind = __VA_ARGS__ })

#endif
