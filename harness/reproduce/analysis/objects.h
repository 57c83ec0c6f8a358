/* What the addresses in a recording stand for. One address may be several things in turn. */
#ifndef CLCONFORM_OBJECTS_H
#define CLCONFORM_OBJECTS_H

#include "recording.h"

enum object_class {
    ROOT,       /* a platform or a root device */
    CREATED,    /* by a call */
    MEMORY,     /* a block of the host's, an allocation or a mapping */
    COUNTER,    /* a callback's user data */
    DESCRIPTOR, /* of a file. Its address is made up from its number */
};

struct object {
    enum object_class class_;
    uint64_t address;
    uint64_t size;
    const char *noun;
    size_t born; /* the index of its note */
    bool is_user_event;
    bool is_needed;
    bool is_alias;     /* it was made from one that is needed, and what changes it may change that */
    bool is_reused;    /* a block that fills a buffer, which is then read back into it */
    bool is_set_later; /* a user event that a thread of the reproducer completes */
    char name[48];     /* in the reproducer */
};

struct objects {
    const note_list *notes;
    ARRAY_OF(struct object) list; /* in the order of their notes */
};

struct objects objects_in(const note_list *notes);
/* What the address means to the note with that index: memory includes every address within it. NULL if nothing. */
struct object *object_at(const struct objects *objects, uint64_t address, size_t index);
/* The same for an output of that note, which may be new. */
struct object *object_given(const struct objects *objects, uint64_t address, size_t index);

/* The living object that a call gave in place of a new one, or NULL. */
struct object *object_given_again(const struct objects *objects, size_t index);
struct object *descriptor_at(const struct objects *objects, int64_t number, size_t index);
bool takes_a_descriptor(cl_ulong property);
/* Steps through the job's user events that have no status yet at that note. Begin with NULL. */
struct object *next_pending_event(const struct objects *objects, size_t index, struct object *previous);

/* Calls `visit` for each object among a note's inputs, and gives whether any call gave true. */
bool any_input(const struct objects *objects, size_t index, bool (*visit)(struct object *object));

/* The object that a pointer within a block, or within what the host wrote, leads to; or NULL. */
struct object *object_stored_at(const struct objects *objects, size_t index, size_t offset);

#endif
