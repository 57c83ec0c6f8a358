#include "records.h"
#include "notes.h"

#include <stdio.h>

static ARRAY_OF(struct full_record *) records;
static struct string_map assumptions;
/* The first record of each place and of each device handle that discovery gave, as its address. */
static struct string_map listed_records;

struct record_key {
    char text[32];
};

static struct record_key place_key(struct place place)
{
    struct record_key key;
    snprintf(key.text, sizeof key.text, "%d:%d", place.platform, place.device);
    return key;
}

static struct record_key handle_key(cl_device_id device)
{
    struct record_key key;
    snprintf(key.text, sizeof key.text, "%p", (void *)device);
    return key;
}

static struct full_record *listed_record(struct record_key key)
{
    const struct string_map_entry *entry = string_map_find(&listed_records, key.text);
    return entry ? (struct full_record *)(uintptr_t)entry->value : NULL;
}

static struct full_record *new_record(struct place place, cl_platform_id platform, cl_device_id device)
{
    struct full_record *record = allocate(sizeof *record);
    record->public = (struct record){ device ? OF_DEVICE : OF_PLATFORM, platform, device };
    record->place = place;
    size_t count;
    registry_queries(record->public.owner, &count);
    record->answers = allocate(count * sizeof *record->answers);
    array_push(records, record);
    return record;
}

struct full_record *records_add(struct place place, cl_platform_id platform, cl_device_id device)
{
    struct full_record *record = new_record(place, platform, device);
    NOTE(NOTE_ROOT, .place = place, .address = record_handle(&record->public));
    string_map_add(&listed_records, place_key(place).text, (uintptr_t)record);
    if (device)
        string_map_add(&listed_records, handle_key(device).text, (uintptr_t)record);
    return record;
}

struct full_record *records_at(struct place place)
{
    return listed_record(place_key(place));
}

struct full_record *full_record(const struct record *record)
{
    return (struct full_record *)record; /* its first member */
}

void *record_handle(const struct record *record)
{
    return record->owner == OF_DEVICE ? (void *)record->device : (void *)record->platform;
}

struct captured_call query_as_call(const struct record *record, cl_uint query, struct query_call call)
{
    return (struct captured_call){ .function = record->owner == OF_DEVICE ? CALL_DEVICE_INFO : CALL_PLATFORM_INFO,
                                   .number = query,
                                   .manner = { call.value_size, call.no_value, call.no_size } };
}

/* For a handle that discovery did not give: a sub-device of the device under test, or whatever a driver returned. */
static const struct record *add_for_this_test(cl_platform_id platform, cl_device_id device)
{
    struct full_record *record = new_record(worker.job.place, platform, device);
    record->is_sub_device = true;
    return &record->public;
}

const struct record *platform_record(cl_platform_id platform)
{
    FOR_EACH (struct full_record *, record, records)
        if ((*record)->public.owner == OF_PLATFORM && (*record)->public.platform == platform)
            return &(*record)->public;
    return add_for_this_test(platform, NULL);
}

const struct record *device_record(cl_device_id device)
{
    /* A driver may hand out one handle twice, and each listing has its own findings. */
    struct full_record *tested = records_at(worker.job.place);
    if (device && tested && tested->public.device == device)
        return &tested->public;
    const struct full_record *listed = listed_record(handle_key(device));
    if (listed)
        return &listed->public;
    FOR_EACH (struct full_record *, record, records)
        if (device && (*record)->public.device == device)
            return &(*record)->public;
    if (!device)
        abort(); /* a mistake in a test: NULL has no record */
    return add_for_this_test(tested ? tested->public.platform : NULL, device);
}

void records_forget_handle(cl_device_id device)
{
    FOR_EACH (struct full_record *, record, records)
        if ((*record)->is_sub_device && (*record)->public.device == device)
            (*record)->public.device = NULL;
}

static void record_free(struct full_record *record)
{
    size_t count;
    registry_queries(record->public.owner, &count);
    for (size_t i = 0; i < count; i++) {
        free(record->answers[i].bytes);
        free(record->answers[i].expected);
        free(record->answers[i].actual);
        buffer_free(&record->answers[i].strings);
    }
    name_set_free(&record->extensions);
    name_set_free(&record->il_versions);
    free(record->answers);
    free(record);
}

void records_drop_sub_devices(void)
{
    size_t kept = 0;
    FOR_EACH (struct full_record *, record, records) {
        if ((*record)->is_sub_device)
            record_free(*record);
        else
            records.items[kept++] = *record;
    }
    records.count = kept;
}

struct assumption_key {
    char text[320];
};

static struct assumption_key assumption_key(struct place place, const char *extension)
{
    struct assumption_key key;
    snprintf(key.text, sizeof key.text, "%d:%d %s", place.platform, place.device, extension);
    return key;
}

void records_assume(struct place place, const char *extension)
{
    string_map_add_new(&assumptions, assumption_key(place, extension).text);
}

bool record_assumes(const struct full_record *record, const char *extension)
{
    return assumptions.count && string_map_find(&assumptions, assumption_key(record->place, extension).text);
}

struct filing answers_filing(const struct full_record *record)
{
    return (struct filing){ record->place, record->is_sub_device ? FROM_TEST : FROM_READING_ANSWERS };
}
