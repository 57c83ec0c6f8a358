#include "handed_on.h"

#include "values.h"

static bool asks(const struct note *note, cl_program_info query)
{
    return note_calls(note, "clGetProgramInfo") && copied_value(note->call, "param_name") == query &&
           copied_value(note->call, "param_value");
}

bool asks_for_binaries(const struct note *note)
{
    return asks(note, CL_PROGRAM_BINARIES);
}

bool takes_a_descriptor(cl_ulong property)
{
    return property == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR || property == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR;
}

/* A binary of another length than the driver's is one that the test made up. */
static size_t source_of_binary(const note_list *notes, size_t index)
{
    const struct note *note = &notes->items[index];
    const struct copied_argument *lengths = copied_argument(note->call, "lengths");
    cl_ulong length = lengths->size ? value_number(note->bytes.data + lengths->offset, sizeof(size_t)) : 0;
    for (size_t i = index; length && i-- > 0 && notes->items[i].kind != NOTE_JOB;) {
        const struct note *earlier = &notes->items[i];
        const struct copied_argument *sizes =
            asks(earlier, CL_PROGRAM_BINARY_SIZES) ? copied_argument(earlier->call, "param_value") : NULL;
        if (sizes && sizes->size >= sizeof(size_t) &&
            value_number(earlier->bytes.data + sizes->offset, sizeof(size_t)) == length)
            return i;
    }
    return SIZE_MAX;
}

static cl_int descriptor_taken(const struct note *note)
{
    const struct copied_argument *list =
        note_calls(note, "clCreateSemaphore*") ? copied_argument(note->call, "sema_props") : NULL;
    for (size_t at = 0; list && at + 2 * sizeof(cl_ulong) <= list->size; at += sizeof(cl_ulong)) {
        const char *pair = note->bytes.data + list->offset + at;
        cl_ulong value = value_number(pair + sizeof(cl_ulong), sizeof(cl_ulong));
        if (takes_a_descriptor(value_number(pair, sizeof(cl_ulong))) && value && !takes_a_descriptor(value))
            return (cl_int)value;
    }
    return note_calls(note, "clReImport*") ? (cl_int)copied_value(note->call, "fd") : -1;
}

/* The test may have passed a copy, which has another number. */
static size_t source_of_descriptor(const note_list *notes, size_t index)
{
    /* A high one that was refused is no descriptor at all. */
    cl_int largest_open = note_code(&notes->items[index]) == CL_SUCCESS ? INT32_MAX : 255;
    cl_int taken = descriptor_taken(&notes->items[index]);
    size_t latest = SIZE_MAX;
    for (size_t i = index; taken > 0 && taken <= largest_open && i-- > 0 && notes->items[i].kind != NOTE_JOB;) {
        const struct note *earlier = &notes->items[i];
        cl_int given;
        if (!note_calls(earlier, "clGetSemaphoreHandle*") ||
            !copied_data(earlier->call, note_data(earlier), "handle_ptr", &given, sizeof given))
            continue;
        if (given == taken)
            return i;
        latest = latest == SIZE_MAX ? i : latest;
    }
    return latest;
}

size_t source_of(const note_list *notes, size_t index)
{
    if (!notes->items[index].call)
        return SIZE_MAX;
    return note_calls(&notes->items[index], "clCreateProgramWithBinary") ? source_of_binary(notes, index)
                                                                         : source_of_descriptor(notes, index);
}
