#include "notes.h"

#include "state.h"

void send_note(struct note_to_send note)
{
    if (!worker.recorded_id)
        return;
    struct buffer bytes = { 0 };
    buffer_add(&bytes, &(struct note_numbers){ (uintptr_t)note.address, note.size, note.number },
               sizeof(struct note_numbers));
    if (note.byte_count && note.byte_count <= LARGEST_NOTE + sizeof(struct call_copy))
        buffer_add(&bytes, note.bytes, note.byte_count);
    event_send(&(struct message){ .kind = EVENT_NOTE,
                                  .number = note.kind,
                                  .name = note.name,
                                  .place = note.place,
                                  .bytes = bytes.data,
                                  .size = bytes.size });
    buffer_free(&bytes);
}
