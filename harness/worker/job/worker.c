#include "worker.h"

#include "backtrace.h"
#include "capture_job.h"
#include "capturing.h"
#include "cases.h"
#include "catalog.h"
#include "clconform/checks.h"
#include "contexts.h"
#include "discovery.h"
#include "facts.h"
#include "host_memory.h"
#include "identity.h"
#include "notes.h"
#include "os_threads.h"
#include "peer_link.h"
#include "process.h"
#include "replay.h"
#include "scratch.h"
#include "steps.h"
#include "system.h"
#include "watched.h"

#include <stdio.h>
#include <string.h>

void worker_begin(struct trail *trail, void (*deliver)(void *data, const char *events, size_t size), void *data)
{
    worker.trail = trail;
    trail->started = true;
    peer_link_keep_environment();
    events_begin(deliver, data);
}

static struct case_end do_job(const struct message *command)
{
    struct case_end end = { ENDING_RAN, "" };
    if (command->kind == JOB_DISCOVER) {
        discover_all();
        return end;
    }
    if (command->kind == JOB_LOAD) {
        load_drivers();
        return end;
    }
    if (command->kind == JOB_LINGER) {
        os_pause((unsigned)command->number);
        return end;
    }
    if (command->kind == JOB_FINISH) {
        run_worker_endings();
        contexts_release_all();
        return end;
    }

    const struct full_record *record = discover_place(command->place);
    if (!record)
        return (struct case_end){ ENDING_UNAVAILABLE, "a later worker cannot reach it" };
    const char *difference = identity_confirm(record);
    if (difference)
        return (struct case_end){ ENDING_UNAVAILABLE, text("it is not the same in a later worker: %s", difference) };
    if (command->kind == JOB_TEST) {
        prepare_wrappers(&record->public);
        return run_case(record);
    }
    if (command->kind == JOB_SET_UP) {
        context_acquire(record, &(cl_context){ NULL }, &(cl_command_queue){ NULL });
        return end;
    }
    if (command->kind == JOB_CAPTURE) {
        capture_the_rest(record);
        return end;
    }
    if (!describe_record(record))
        end.ending = ENDING_NOT_REPLAYED;
    identity_send(record);
    if (record->public.device)
        check_required_extensions(record);
    return end;
}

static void run_job(const struct message *command)
{
    struct job *job = &worker.job;
    *job =
        (struct job){ .place = command->place, .test = command->kind == JOB_TEST ? catalog_test(command->name) : NULL };
    if (command->size == sizeof job->part)
        memcpy(&job->part, command->bytes, sizeof job->part);
    worker.trail->checks = 0;
    NOTE(NOTE_JOB, .name = command->name, .place = command->place);

    struct case_end end = do_job(command);
    steps_reset();
    records_drop_sub_devices();
    fflush(stdout);
    event_send(&(struct message){ .kind = EVENT_DONE, .number = end.ending, .text = end.reason });

    worker_lock();
    host_memory_forget();
    worker_unlock();
    free_scratch();
    free(job->lack);
    free(job->uncaptured);
    free(job->skip_reason);
    free(job->last_info);
    free(job->last_error);
    string_map_free(&job->told);
    *job = (struct job){ 0 };
}

void worker_obey(const struct message *command)
{
    switch (command->kind) {
    case SET_UP:
        worker.library = copy_string(command->name);
        worker.icd = copy_string(command->subject);
        worker.num_elements = (int)command->number;
        break;
    case SET_AVOID:
        steps_avoid(command->text, command->name, command->subject);
        break;
    case SET_ASSUME:
        records_assume(command->place, command->name);
        break;
    case SET_REQUIRE:
        require_extension(command->name);
        break;
    case SET_WATCH:
        watch_passes(command->name, command->subject);
        break;
    case SET_IDENTITY:
        identity_expect(command);
        break;
    case SET_GIVEN_UP:
        discovery_give_up(command->place);
        break;
    case SET_BUILT:
        message_encode(&worker.built_ahead, command);
        break;
    case SET_CAPTURE:
        capturing_begin();
        break;
    case SET_RECORD:
        worker.recorded_id = copy_string(command->name);
        break;
    case SET_TRACE:
        worker.is_tracing = true;
        break;
    case SET_FATAL_CALL:
        capturing_avoid(command);
        break;
    case SET_REPLAY:
        replay_receive(command);
        break;
    default:
        run_job(command);
        break;
    }
}

static void deliver_to_parent(void *unused, const char *events, size_t size)
{
    (void)unused;
    if (parent_send(events, size))
        return;
    fputs("clconform: the worker lost its link to the supervisor. Did the driver close a file that it does not own?\n",
          stderr);
    _Exit(EXIT_FAILURE);
}

int worker_main(void)
{
    struct trail *trail = parent_attach(sizeof *trail);
    if (!trail) {
        fputs("clconform: only clconform itself can start a worker\n", stderr);
        return 2;
    }
    worker_begin(trail, deliver_to_parent, NULL);
    backtrace_prepare();
    parent_on_crash(trail_mark_crash);

    struct buffer commands = { 0 };
    bool finished = false;
    char chunk[16384];
    for (size_t got; !finished && (got = parent_read(chunk, sizeof chunk)) != 0;) {
        buffer_add(&commands, chunk, got);
        struct message command;
        size_t at = 0;
        for (size_t used; message_decode(commands.data + at, commands.size - at, &command, &used) == DECODED;
             at += used) {
            worker_obey(&command);
            finished = command.kind == JOB_FINISH;
        }
        buffer_drop_front(&commands, at);
    }
    buffer_free(&commands);
    /* Drivers run their own clean-up at exit, and can crash or hang there too. */
    call_enter_quietly("exit");
    capturing_enter_exit();
    if (is_replay())
        replay_exit();
    return finished ? EXIT_SUCCESS : EXIT_FAILURE;
}
