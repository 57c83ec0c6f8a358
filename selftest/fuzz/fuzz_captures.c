/* A capture is refused with a message, or else each call that it holds can be replayed, captured again, and read back
   as the same. */
#include "fuzz.h"

#include "format.h"
#include "matching.h"

typedef ARRAY_OF(struct captured_call) call_list;

static void add_calls(const struct capture *capture, struct captured_call call, call_list *calls)
{
    struct outcome sized;
    call.manner = SIZE_CALL;
    capture_look_up(capture, call, &sized);
    outcome_free(&sized);
    size_t count = 1;
    const struct usual_manner *usual = capture_usual_manners(&count);
    if (!is_query(call.function) && !is_listing(call.function)) {
        call.manner = (struct manner){ 0 };
        array_push(*calls, call);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (usual_manner_for(usual[i], sized.size % 4096, &call.manner))
            array_push(*calls, call);
}

static call_list calls_of(const struct capture *capture)
{
    static const struct place places[] = { { NOWHERE, NOWHERE }, { 0, NOWHERE }, { 0, 0 }, { 0, 1 } };
    call_list calls = { 0 };
    for (size_t i = 0; i < ARRAY_COUNT(places); i++) {
        for (enum captured_function function = CALL_NONE + 1; function < CALL_FUNCTION_COUNT; function++) {
            json_t *table = json_object_get(owner_at(capture, places[i]), function_name(function));
            for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
                struct captured_call call = { .function = function, .place = places[i] };
                if (question_parse(json_object_iter_key(at), &call))
                    add_calls(capture, call, &calls);
            }
        }
    }
    return calls;
}

/* NULL if the capture does not hold it. It follows every string pointer. */
static json_t *replayed(const struct capture *capture, const struct captured_call *call)
{
    struct outcome outcome;
    json_t *json = NULL;
    if (capture_look_up(capture, *call, &outcome)) {
        REQUIRE(outcome.bytes.size == outcome.written.size);
        json = outcome.lost ? json_string(outcome.lost) : outcome_to_json(call, &outcome);
    }
    outcome_free(&outcome);
    return json;
}

static void capture_again(const struct capture *original, const call_list *calls, struct buffer *text)
{
    struct capture made;
    capture_create(&made, "a fuzzer", NULL);
    FOR_EACH (const struct captured_call, call, *calls) {
        struct outcome outcome;
        struct buffer message = { 0 };
        bool held = capture_look_up(original, *call, &outcome);
        if (held && outcome.lost)
            capture_add_loss(&made, *call, outcome.lost, outcome.how);
        else if (held)
            capture_encode_call(&message, call, &outcome);
        capture_add_encoded(&made, message.data, message.size);
        buffer_free(&message);
        outcome_free(&outcome);
    }
    capture_finish(&made, text);
    capture_free(&made);
}

static void require_round_trip(const struct capture *original)
{
    call_list calls = calls_of(original);
    struct buffer text = { 0 };
    struct capture again;
    char *error;
    capture_again(original, &calls, &text);
    bool same_host = original->host.pointer_size == sizeof(void *);
    if (!capture_parse(&again, "the new capture", &text, &error) && same_host)
        property_failed(error, __FILE__, __LINE__);
    free(error);

    FOR_EACH (const struct captured_call, call, calls) {
        json_t *before = replayed(original, call);
        json_t *after = same_host ? replayed(&again, call) : NULL;
        /* A handle whose platform or device has no call of its own is left out. */
        REQUIRE(!after || json_equal(before, after));
        REQUIRE(after || !before || !same_host || holds_pointers(call_type(call)));
        json_decref(before);
        json_decref(after);
    }
    capture_free(&again);
    buffer_free(&text);
    array_free(calls);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct buffer text = { 0 };
    struct capture capture;
    char *error;
    buffer_add(&text, data, size);
    if (capture_parse(&capture, "file", &text, &error)) {
        accepted_inputs++;
        require_round_trip(&capture);
    } else {
        REQUIRE(starts_with(error, "file"));
    }
    capture_free(&capture);

    /* The same bytes as a worker's message. */
    capture_create(&capture, "a fuzzer", NULL);
    capture_add_encoded(&capture, data, size);
    buffer_clear(&text);
    capture_finish(&capture, &text);
    capture_free(&capture);
    free(error);
    buffer_free(&text);
    return 0;
}
