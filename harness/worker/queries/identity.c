#include "identity.h"

#include "clconform/checks.h"
#include "reader.h"
#include "replay.h"

#include <string.h>

/* Not the limits: some follow the memory that is free when a process starts. */
static const cl_uint identifying[MOST_IDENTIFYING] = {
    CL_PLATFORM_NAME,
    CL_PLATFORM_VERSION,
    CL_DEVICE_NAME,
    CL_DEVICE_TYPE,
    CL_DEVICE_VENDOR_ID,
    CL_DEVICE_UUID_KHR,
    CL_DEVICE_PCI_BUS_INFO_KHR,
    CL_DEVICE_VERSION,
    CL_DRIVER_VERSION,
    CL_DEVICE_PROFILE,
    CL_DEVICE_EXTENSIONS,
    CL_DEVICE_OPENCL_C_VERSION,
    CL_DEVICE_IL_VERSION,
    CL_DEVICE_IMAGE_SUPPORT,
    CL_DEVICE_PIPE_SUPPORT,
    CL_DEVICE_COMPILER_AVAILABLE,
    CL_DEVICE_LINKER_AVAILABLE,
    CL_DEVICE_DOUBLE_FP_CONFIG,
    CL_DEVICE_SVM_CAPABILITIES,
    CL_DEVICE_EXECUTION_CAPABILITIES,
    CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
};

struct expectation {
    struct place place;
    struct identity identity;
    bool is_met; /* answers are read once, so it stays met */
};
static ARRAY_OF(struct expectation) expectations;

/* For a string it is a sum over the words, since a list of names may come in any order. */
static uint64_t digest_of(const struct query *query, const struct cached_answer *answer)
{
    if (answer->state != ANSWER_USABLE)
        return 0;
    const unsigned char *bytes = answer->bytes;
    bool is_string = query->type == VALUE_STRING;
    size_t size = is_string ? strlen(answer->bytes) : answer->size;
    uint64_t sum = 0;
    uint64_t word = 0;
    for (size_t i = 0; i < size; i++) {
        bool ends_word = is_string && bytes[i] == ' ';
        sum += ends_word ? word : 0;
        word = ends_word ? 0 : ((word ^ word >> 29) + bytes[i] + 1) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return (sum + word) << 1 | 1;
}

struct identity identity_of(const struct full_record *record)
{
    struct identity identity;
    memset(&identity, 0, sizeof identity);
    size_t count;
    const struct query *queries = registry_queries(record->public.owner, &count);
    for (size_t i = 0; i < MOST_IDENTIFYING; i++) {
        const struct query *query = registry_query(record->public.owner, identifying[i]);
        identity.digests[i] = query ? digest_of(query, &record->answers[query - queries]) : 0;
    }
    return identity;
}

static uint32_t device_count(int platform)
{
    int count = 0;
    while (records_at((struct place){ platform, count }))
        count++;
    return (uint32_t)count;
}

const char *identity_difference(const struct full_record *record, const struct identity *expected)
{
    if (expected->listed_with && expected->listed_with != device_count(record->place.platform))
        return "the number of devices has changed, and only its index tells it from another";
    for (size_t i = 0; i < MOST_IDENTIFYING; i++) {
        const struct query *query = expected->digests[i] ? registry_query(record->public.owner, identifying[i]) : NULL;
        const struct cached_answer *answer = query ? read_answer(&record->public, query->id) : NULL;
        /* An answer that has since cost a worker has its finding. */
        if (!answer || answer->state == ANSWER_FATAL || digest_of(query, answer) == expected->digests[i])
            continue;
        if (answer->state == ANSWER_USABLE && query->type == VALUE_STRING && query->id != CL_DEVICE_EXTENSIONS)
            return text("%s is now %s", query->name, quoted(answer->bytes));
        return text("%s has changed", query->name);
    }
    return NULL;
}

static bool look_alike(const struct identity *left, const struct identity *right)
{
    bool compared = false;
    for (size_t i = 0; i < MOST_IDENTIFYING; i++) {
        if (!left->digests[i] || !right->digests[i])
            continue;
        if (left->digests[i] != right->digests[i])
            return false;
        compared = true;
    }
    return compared;
}

static bool has_twin(const struct full_record *device, const struct identity *own)
{
    for (struct place place = { device->place.platform, 0 }; records_at(place); place.device++) {
        struct identity other = identity_of(records_at(place));
        if (place.device != device->place.device && look_alike(&other, own))
            return true;
    }
    return false;
}

void identity_send(const struct full_record *record)
{
    if (is_replay())
        return;
    struct identity identity = identity_of(record);
    if (record->public.device && has_twin(record, &identity))
        identity.listed_with = device_count(record->place.platform);
    event_send(&(struct message){
        .kind = EVENT_IDENTITY, .place = record->place, .bytes = &identity, .size = sizeof identity });
}

static struct expectation *expectation_at(struct place place)
{
    FOR_EACH (struct expectation, expectation, expectations)
        if (expectation->place.platform == place.platform && expectation->place.device == place.device)
            return expectation;
    array_push(expectations, (struct expectation){ .place = place });
    return &expectations.items[expectations.count - 1];
}

/* The earliest word on each answer counts. */
void identity_expect(const struct message *setting)
{
    struct identity told;
    if (setting->size != sizeof told)
        return;
    memcpy(&told, setting->bytes, sizeof told);
    struct expectation *expectation = expectation_at(setting->place);
    struct identity *expected = &expectation->identity;
    expectation->is_met = false;
    expected->listed_with = expected->listed_with ? expected->listed_with : told.listed_with;
    for (size_t i = 0; i < MOST_IDENTIFYING; i++)
        expected->digests[i] = expected->digests[i] ? expected->digests[i] : told.digests[i];
}

const char *identity_confirm(const struct full_record *record)
{
    if (!expectations.count || is_replay())
        return NULL;
    const struct full_record *platform = records_at((struct place){ record->place.platform, NOWHERE });
    const char *difference = record == platform ? NULL : identity_confirm(platform);
    struct expectation *expectation = expectation_at(record->place);
    if (!difference && !expectation->is_met)
        difference = identity_difference(record, &expectation->identity);
    expectation->is_met = !difference;
    return difference;
}
