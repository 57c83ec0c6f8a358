#include "roles.h"

const struct note *note_at(const struct symptoms *symptoms, size_t index)
{
    return &symptoms->recording->notes.items[index];
}
