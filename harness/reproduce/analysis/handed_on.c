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
    return NONE;
}

static size_t sizes_of_binaries(const note_list *notes, size_t index)
{
    for (size_t i = index; i-- > 0 && notes->items[i].kind != NOTE_JOB;)
        if (asks(&notes->items[i], CL_PROGRAM_BINARY_SIZES) && note_code(&notes->items[i]) == CL_SUCCESS &&
            notes->items[i].call->arguments[0].value == notes->items[index].call->arguments[0].value)
            return i;
    return NONE;
}

size_t source_of(const note_list *notes, size_t index)
{
    if (asks_for_binaries(&notes->items[index]))
        return sizes_of_binaries(notes, index);
    return note_calls(&notes->items[index], "clCreateProgramWithBinary") ? source_of_binary(notes, index) : NONE;
}

size_t source_of_size(const note_list *notes, size_t index, size_t *announced)
{
    enum { MOST_TO_SPARE = 128 };
    const struct note *note = &notes->items[index];
    for (size_t i = index; query_asked(note) && copied_value(note->call, "param_value") && i-- > 0;) {
        const struct note *earlier = &notes->items[i];
        if (!earlier->call || earlier->call->function != note->call->function ||
            earlier->call->arguments[0].value != note->call->arguments[0].value ||
            copied_value(earlier->call, "param_name") != copied_value(note->call, "param_name") ||
            copied_value(earlier->call, "param_value") || copied_value(earlier->call, "param_value_size") ||
            !copied_data(earlier->call, note_data(earlier), "param_value_size_ret", announced, sizeof *announced))
            continue;
        uint64_t size = copied_value(note->call, "param_value_size");
        bool is_scalar = *announced == sizeof(cl_uint) || *announced == sizeof(cl_ulong);
        return !is_scalar && size + 1 >= *announced && size <= *announced + MOST_TO_SPARE ? i : NONE;
    }
    return NONE;
}

size_t source_of_sync_point(const note_list *notes, size_t index, cl_uint sync_point)
{
    for (size_t i = index; i-- > 0 && notes->items[i].kind != NOTE_JOB;) {
        const struct note *earlier = &notes->items[i];
        cl_uint given;
        if (earlier->call && earlier->call->arguments[0].value == notes->items[index].call->arguments[0].value &&
            copied_data(earlier->call, note_data(earlier), "sync_point", &given, sizeof given) && given == sync_point)
            return i;
    }
    return NONE;
}
