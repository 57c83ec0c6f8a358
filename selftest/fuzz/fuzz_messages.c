/* A driver can scribble on a worker, so the supervisor may get any bytes, and any well-formed event in any order. */
#include "fuzz.h"

#include "catalog.h"
#include "matching.h"
#include "recorder.h"
#include "text_file.h"
#include "verdict.h"

/* Each line is an event: kind,host,platform,device,number,name,subject,text. */
static void encode_lines(char *text, struct buffer *stream)
{
    for (char *line; (line = next_line(&text)) != NULL;) {
        const char *fields[8];
        for (size_t i = 0; i < ARRAY_COUNT(fields); i++) {
            fields[i] = line;
            line += strcspn(line, ",");
            if (*line)
                *line++ = '\0';
        }
        long long numbers[5];
        for (size_t i = 0; i < ARRAY_COUNT(numbers); i++)
            numbers[i] = strtoll(fields[i], NULL, 0);
        const char *last = fields[7];
        message_encode(stream, &(struct message){ (enum message_kind)(EVENT_TARGET + (numbers[0] & 15)),
                                                  { (int)numbers[2], (int)numbers[3] },
                                                  (enum finding_origin)(numbers[1] & 7),
                                                  numbers[4],
                                                  fields[5],
                                                  fields[6],
                                                  last,
                                                  last,
                                                  last,
                                                  last,
                                                  last,
                                                  strlen(last) });
    }
}

static void receive(const char *bytes, size_t size, struct run *run, struct result *result)
{
    struct message event;
    for (size_t at = 0, used; message_decode(bytes + at, size - at, &event, &used) == DECODED; at += used) {
        struct buffer again = { 0 };
        message_encode(&again, &event);
        REQUIRE(used <= size - at && again.size <= used);
        REQUIRE(message_decode(bytes + at, used - 1, &(struct message){ 0 }, &(size_t){ 0 }) == DECODE_NEEDS_MORE);
        buffer_free(&again);
        record_event(run, result, &event);
    }
}

static void lose_worker_with(const uint8_t *data, size_t size, struct run *run, struct result *result)
{
    struct loss loss = { .rule = &rule_crash, .how = "was killed", .last_output = "" };
    for (size_t i = 0; size && i < sizeof loss.trail; i++)
        ((uint8_t *)&loss.trail)[i] = data[i % size];
    record_loss(run, result, result->target->place, &loss);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct run run = { .command = copy_string("clconform") };
    run_add_target(&run, (struct place){ 0, NOWHERE })->selected = true;
    struct target *device = run_add_target(&run, (struct place){ 0, 0 });
    struct result *result = target_add_result(device, catalog_test("device_info.limits"));
    device->selected = result->selected = true;

    char *text = copy_bytes(data, size);
    struct buffer stream = { 0 };
    encode_lines(text, &stream);
    receive((const char *)data, size, &run, result);
    receive(buffer_string(&stream), stream.size, &run, result);
    for (size_t i = 0; i < size && stream.size; i += 16)
        ((unsigned char *)stream.data)[(i * 31 + data[i]) % stream.size] ^= data[i] & 0x7FU;
    receive(buffer_string(&stream), stream.size, &run, result);
    accepted_inputs += result->findings.count != 0;
    lose_worker_with(data, size, &run, result);

    result_end(result, ENDING_LOST, "");
    judge_run(&run, &(struct baseline){ 0 });
    REQUIRE(run.exit_status != EXIT_PASSED);
    require_sound_reports(&run);
    run_free(&run);
    buffer_free(&stream);
    free(text);
    return 0;
}
