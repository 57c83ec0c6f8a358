#include "state.h"

#include "allocate.h"
#include "os.h"
#include "os_threads.h"
#include "watched.h"

#include <string.h>

HARNESS_RULE(call_succeeds, .level = MUST, .spec = "api#valid-usage",
             .text = "A valid call, which meets none of its function's error conditions, succeeds.");

struct worker worker;

static struct os_mutex *lock;
static struct buffer queued;
static void (*deliver_events)(void *data, const char *events, size_t size);
static void *delivery_data;
static THREAD_LOCAL bool is_tests_thread;

bool on_tests_thread(void)
{
    return is_tests_thread;
}

void worker_lock(void)
{
    os_mutex_lock(lock);
}

void worker_unlock(void)
{
    os_mutex_unlock(lock);
}

void events_begin(void (*deliver)(void *data, const char *events, size_t size), void *data)
{
    lock = os_mutex_create();
    is_tests_thread = true;
    deliver_events = deliver;
    delivery_data = data;
}

static void add_event(const struct message *event, bool at_once)
{
    enum { BATCH_SIZE = 32768 };
    worker_lock();
    message_encode(&queued, event);
    if (at_once || queued.size > BATCH_SIZE) {
        deliver_events(delivery_data, queued.data, queued.size);
        buffer_clear(&queued);
    }
    worker_unlock();
}

void event_queue(const struct message *event)
{
    add_event(event, false);
}

void event_send(const struct message *event)
{
    add_event(event, true);
}

static bool is_news(const struct message *event)
{
    char key[1024];
    snprintf(key, sizeof key, "%d %d %d %d %s/%s", event->kind, event->origin, event->place.platform,
             event->place.device, event->name, event->subject);
    worker_lock();
    bool news = string_map_add_new(&worker.job.told, key);
    worker_unlock();
    return news;
}

void count_check(void)
{
    worker_lock();
    worker.trail->checks++;
    worker_unlock();
}

void report_pass(const struct rule *rule, const char *subject, struct filing filing)
{
    if (!pass_is_watched(rule, subject))
        return;
    struct message event = {
        .kind = EVENT_PASSED, .place = filing.place, .origin = filing.origin, .name = rule->id, .subject = subject
    };
    if (is_news(&event))
        event_queue(&event);
}

void log_failed_site(const char *file, int line)
{
    const char *path = os_variable("CLCONFORM_FAILURE_LOG");
    FILE *log = path ? os_open_file(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s:%d\n", file, line);
        fclose(log);
    }
}

void report_failure_of_kernel(const struct failure *failure, struct filing filing, const char *kernel,
                              const char *build_log)
{
    char source[256];
    snprintf(source, sizeof source, "%s:%d", failure->file, failure->line);
    log_failed_site(failure->file, failure->line);
    struct message event = { .kind = EVENT_FINDING,
                             .place = filing.place,
                             .origin = filing.origin,
                             .name = failure->rule->id,
                             .subject = failure->subject,
                             .expected = failure->expected,
                             .actual = failure->actual,
                             .source = source,
                             .text = build_log,
                             .bytes = kernel,
                             .size = kernel ? strlen(kernel) : 0 };
    worker_lock();
    worker.job.has_finding |= filing.origin == FROM_TEST;
    worker.job.has_error |= filing.origin == FROM_TEST && failure->rule->level == MUST;
    if (filing.origin == FROM_TEST || is_news(&event))
        event_send(&event);
    worker_unlock();
}

void report_failure(const struct failure *failure, struct filing filing)
{
    report_failure_of_kernel(failure, filing, NULL, NULL);
}

void report_blocked(const char *rule, const char *subject, struct place filed_at)
{
    struct message event = { .kind = EVENT_BLOCKED, .place = filed_at, .name = rule, .subject = subject };
    worker_lock();
    worker.job.blocked = true;
    if (is_news(&event))
        event_send(&event);
    worker_unlock();
}

void block_by(const struct failure *failure, struct filing filing)
{
    report_failure(failure, filing);
    report_blocked(failure->rule->id, failure->subject, filing.origin == FROM_TEST ? worker.job.place : filing.place);
}

void report_lack(const char *reason)
{
    worker_lock();
    if (!worker.job.lack)
        worker.job.lack = copy_string(reason);
    worker_unlock();
}

void report_uncaptured(const char *what)
{
    worker_lock();
    if (!worker.job.uncaptured)
        worker.job.uncaptured = format_string("the capture does not hold %s", what);
    worker_unlock();
}

void report_shortage(void)
{
    worker_lock();
    if (!worker.job.told_shortage)
        event_send(&(struct message){ .kind = EVENT_SHORTAGE });
    worker.job.told_shortage = true;
    worker_unlock();
}

void copy_into(char *field, size_t size, const char *string)
{
    size_t length = strlen(string);
    length = length < size ? length : size - 1;
    memmove(field, string, length);
    field[length] = '\0';
}
