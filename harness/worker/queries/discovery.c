#include "discovery.h"

#include "clconform/checks.h"
#include "clconform/cleanup.h"
#include "early_end.h"
#include "facts.h"
#include "icd_diagnosis.h"
#include "identity.h"
#include "last_calls.h"
#include "loader.h"
#include "reader.h"
#include "steps.h"

enum { MOST_HANDLES = 1024 };

/* The outcome of listing the platforms, or the devices of one. It is kept, to block every test that needs the list. */
struct listing {
    bool made;
    bool fatal;
    char *failure; /* what came, in place of a list */
    ARRAY_OF(void *) handles;
};

static struct listing platforms;
static struct listing *devices_by_platform;
static ARRAY_OF(struct place) given_up;

static const char listing_step[] = "listing them all";

static cl_int list_handles(cl_platform_id platform, cl_device_type type, cl_uint capacity, void **handles,
                           cl_uint *count)
{
    if (platform)
        return clGetDeviceIDs(platform, type, capacity, (cl_device_id *)handles, count);
    return clGetPlatformIDs(capacity, (cl_platform_id *)handles, count);
}

static bool is_listed(const struct listing *listing, const void *handle)
{
    FOR_EACH (void *const, listed, listing->handles)
        if (*listed == handle)
            return true;
    return false;
}

/* Adds the platforms, or those devices of a platform that are not there yet. Gives what went wrong, or NULL. */
static const char *add_handles(struct listing *listing, cl_platform_id platform, cl_device_type type)
{
    const cl_uint unwritten = 0xa5a5a5a5;
    cl_uint count = unwritten;
    cl_int code = list_handles(platform, type, 0, NULL, &count);
    if (code == CL_SUCCESS && count == unwritten)
        return "CL_SUCCESS, but no count was stored";
    if (code == (platform ? CL_DEVICE_NOT_FOUND : CL_PLATFORM_NOT_FOUND_KHR) || (code == CL_SUCCESS && !count))
        return NULL;
    if (code == CL_SUCCESS && count > MOST_HANDLES)
        return text("a count of %u, above the limit of %d", count, MOST_HANDLES);

    /* With room to spare, for a driver that ignores num_entries. */
    void **handles = scratch(2 * MOST_HANDLES * sizeof *handles);
    if (code == CL_SUCCESS)
        code = list_handles(platform, type, count, handles, &(cl_uint){ 0 });
    if (code == CL_BLOCKED && worker.job.uncaptured && type != CL_DEVICE_TYPE_CUSTOM)
        event_send(&(struct message){ .kind = EVENT_FATAL, .text = worker.job.uncaptured });
    if (code != CL_SUCCESS)
        return error_text(code);
    for (cl_uint i = 0; i < count; i++)
        if (handles[i] && !is_listed(listing, handles[i]))
            array_push(listing->handles, handles[i]);
    return listing->handles.count ? NULL : text("a count of %u, and no handle", count);
}

static struct filing discovery_filing(int platform)
{
    return (struct filing){ { platform, NOWHERE }, FROM_DISCOVERY };
}

/* Gives whether the list is there, and blocks the test if not. */
static bool listing_is_whole(const struct listing *listing, int platform, const char *function)
{
    struct filing filing = discovery_filing(platform);
    if (listing->fatal)
        step_begin_for(filing, function, listing_step); /* refused, which blocks the test */
    else if (listing->failure && !worker.job.uncaptured)
        block_by(&(struct failure){ &rule_call_succeeds, function, "a list, or word that it is empty", listing->failure,
                                    __FILE__, __LINE__ },
                 filing);
    else if (!listing->failure)
        report_pass(&rule_call_succeeds, function, filing);
    return !listing->fatal && !listing->failure;
}

static bool begin_listing(struct listing *listing, int platform, const char *function)
{
    if (listing->made)
        return false;
    listing->made = true;
    listing->fatal = !step_begin_for(discovery_filing(platform), function, listing_step);
    return !listing->fatal;
}

static void end_listing(struct listing *listing, const char *failure)
{
    step_end();
    listing->failure = failure ? copy_string(failure) : NULL;
}

/* What goes wrong before there is any platform is filed under the first. */
static bool list_platforms(void)
{
    if (begin_listing(&platforms, 0, "clGetPlatformIDs")) {
        const char *trouble = loader_open();
        const char *failure = trouble ? NULL : add_handles(&platforms, NULL, 0);
        if (!trouble && !failure && *worker.icd) {
            platforms.handles.count =
                icd_keep_own_platforms(worker.icd, platforms.handles.items, platforms.handles.count);
            trouble = icd_trouble(worker.icd, platforms.handles.count);
        }
        if (trouble) {
            event_send(&(struct message){ .kind = EVENT_FATAL, .text = trouble });
            platforms.handles.count = 0;
        }
        end_listing(&platforms, failure);
        devices_by_platform = allocate(platforms.handles.count * sizeof *devices_by_platform);
        for (size_t i = 0; i < platforms.handles.count; i++)
            records_add((struct place){ (int)i, NOWHERE }, platforms.handles.items[i], NULL);
    }
    return listing_is_whole(&platforms, 0, "clGetPlatformIDs");
}

static bool list_devices(int index)
{
    struct listing *listing = &devices_by_platform[index];
    cl_platform_id platform = platforms.handles.items[index];
    if (begin_listing(listing, index, "clGetDeviceIDs")) {
        end_listing(listing, add_handles(listing, platform, CL_DEVICE_TYPE_ALL));
        /* CL_DEVICE_TYPE_ALL used to leave out custom devices. OpenCL 1.1 does not know the type, and refuses it. */
        if (!step_is_avoided(discovery_filing(index), "clGetDeviceIDs", "listing custom devices") &&
            step_begin_for(discovery_filing(index), "clGetDeviceIDs", "listing custom devices")) {
            add_handles(listing, platform, CL_DEVICE_TYPE_CUSTOM);
            step_end();
        }
        for (size_t i = 0; i < listing->handles.count; i++)
            records_add((struct place){ index, (int)i }, platform, listing->handles.items[i]);
    }
    return listing_is_whole(listing, index, "clGetDeviceIDs");
}

cl_int platform_devices(cl_platform_id platform, struct device_list *devices)
{
    int index = full_record(platform_record(platform))->place.platform;
    hold_early_end();
    bool whole = list_devices(index);
    allow_early_end();
    end_test_if_cut_short();
    const struct listing *listing = &devices_by_platform[index];
    cl_device_id *items = scratch(listing->handles.count * sizeof(cl_device_id));
    *devices = (struct device_list){ items, whole ? listing->handles.count : 0 };
    for (size_t i = 0; i < devices->count; i++)
        items[i] = listing->handles.items[i];
    take_unjudged_call();
    return whole ? CL_SUCCESS : CL_BLOCKED;
}

struct full_record *discover_place(struct place place)
{
    if (records_at(place))
        return records_at(place);
    if (!list_platforms())
        return NULL;
    if (place.device != NOWHERE && (size_t)place.platform < platforms.handles.count && !list_devices(place.platform))
        return NULL;
    if (!records_at(place) && !worker.job.uncaptured)
        block_by(&(struct failure){ &rule_call_succeeds,
                                    place.device == NOWHERE ? "clGetPlatformIDs" : "clGetDeviceIDs",
                                    "the same list in every process", "a shorter one in a later process", __FILE__,
                                    __LINE__ },
                 discovery_filing(place.platform));
    return records_at(place);
}

static const char lost_answer[] = "the driver crashed or hung";

static enum answer_state send_answer(const struct full_record *record, const struct query *query)
{
    const struct cached_answer *answer = read_answer(&record->public, query->id);
    bool flattened = query->type == VALUE_STRING_POINTER;
    struct message event = { .kind = EVENT_ANSWER,
                             .place = record->place,
                             .number = query->id,
                             .bytes = flattened ? answer->strings.data : answer->bytes,
                             .size = flattened ? answer->strings.size : answer->size };
    if (answer->state == ANSWER_FATAL)
        event.text = lost_answer;
    else if (answer->state == ANSWER_UNCAPTURED)
        event.text = "the capture does not hold it";
    else if (answer->state == ANSWER_DEFECTIVE)
        event.text = answer->actual;
    else if (event.size > LARGEST_MESSAGE_BYTES)
        event.text = "too large to keep in a result";
    if (event.text) {
        event.kind = EVENT_REFUSAL;
        event.size = 0;
    }
    event_queue(&event);
    return answer->state;
}

static bool is_required(const struct full_record *record, const struct query *query)
{
    cl_uint hinges_on;
    return quiet_requirement(&record->public, query, &hinges_on) != NOT_REQUIRED;
}

bool describe_record(const struct full_record *record)
{
    size_t count;
    const struct query *queries = registry_queries(record->public.owner, &count);
    size_t asked = 0;
    size_t uncaptured = 0;
    for (size_t i = 0; i < count; i++) {
        if (!is_required(record, &queries[i]))
            continue;
        asked++;
        uncaptured += send_answer(record, &queries[i]) == ANSWER_UNCAPTURED;
    }
    return 2 * uncaptured <= asked;
}

void discovery_give_up(struct place place)
{
    array_push(given_up, place);
}

static bool is_given_up(struct place place)
{
    FOR_EACH (const struct place, other, given_up)
        if (other->platform == place.platform && other->device == place.device)
            return true;
    return false;
}

static void send_selecting_answers(const struct full_record *record)
{
    static const cl_uint selecting[] = { CL_PLATFORM_NAME,  CL_PLATFORM_VERSION, CL_DEVICE_NAME,    CL_DEVICE_TYPE,
                                         CL_DEVICE_VERSION, CL_DRIVER_VERSION,   CL_DEVICE_UUID_KHR };
    for (size_t i = 0; i < ARRAY_COUNT(selecting); i++) {
        const struct query *query = registry_query(record->public.owner, selecting[i]);
        if (query && is_given_up(record->place))
            event_queue(&(struct message){
                .kind = EVENT_REFUSAL, .place = record->place, .number = query->id, .text = lost_answer });
        else if (query && is_required(record, query))
            send_answer(record, query);
    }
    identity_send(record);
}

/* Gives false if asking for it costs the worker, and then any device may be the default. */
static bool find_default_device(int index, cl_device_id *device)
{
    cl_device_id *handles = scratch(MOST_HANDLES * sizeof(cl_device_id));
    if (!step_begin_for(discovery_filing(index), "clGetDeviceIDs", "asking for the default device"))
        return false;
    cl_int code = clGetDeviceIDs(platforms.handles.items[index], CL_DEVICE_TYPE_DEFAULT, 1, handles, &(cl_uint){ 0 });
    step_end();
    *device = code == CL_SUCCESS ? handles[0] : NULL;
    return true;
}

static void send_target(struct place place, bool flag)
{
    event_send(&(struct message){ .kind = EVENT_TARGET, .place = place, .number = flag });
}

void discover_all(void)
{
    list_platforms();
    for (int index = 0; (size_t)index < platforms.handles.count; index++) {
        struct place place = { index, NOWHERE };
        send_target(place, true);
        send_selecting_answers(records_at(place));
        send_target(place, !list_devices(index));

        const struct listing *listing = &devices_by_platform[index];
        cl_device_id preferred = NULL;
        bool default_unknown = listing->handles.count && !find_default_device(index, &preferred);
        for (place.device = 0; (size_t)place.device < listing->handles.count; place.device++)
            send_target(place, default_unknown || listing->handles.items[place.device] == preferred);
        for (place.device = 0; (size_t)place.device < listing->handles.count; place.device++)
            send_selecting_answers(records_at(place));
        /* Only now can the earlier devices be compared with the later ones. */
        for (place.device = 0; (size_t)place.device + 1 < listing->handles.count; place.device++)
            identity_send(records_at(place));
    }
}

void load_drivers(void)
{
    /* ocl-icd counts these to sort the platforms, but only if there are several. */
    static const cl_device_type counted[] = { CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_ALL };
    list_platforms();
    FOR_EACH (void *, platform, platforms.handles)
        for (size_t i = 0; i < ARRAY_COUNT(counted); i++)
            clGetDeviceIDs(*platform, counted[i], 0, NULL, &(cl_uint){ 0 });
}
