#include "worker_link.h"

#include "allocate.h"
#include "process.h"

#include <string.h>

/* One round of reads takes more than any pipe holds, so nothing is left behind once the writer has stopped. */
enum { CHUNK_SIZE = 65536, READS_IN_A_ROUND = 32, TAIL_SIZE = 300 };

static void receive_output(struct worker_link *link)
{
    static char chunk[CHUNK_SIZE];
    for (int reads = 0; link->child && reads < READS_IN_A_ROUND; reads++) {
        size_t got = child_read(link->child, CHILD_OUTPUT, chunk, sizeof chunk);
        if (!got)
            return;
        link->output_size += got;
        size_t kept = got < TAIL_SIZE ? got : TAIL_SIZE;
        buffer_add(&link->output_tail, chunk + got - kept, kept);
        if (link->output_tail.size > TAIL_SIZE)
            buffer_drop_front(&link->output_tail, link->output_tail.size - TAIL_SIZE);
        link->listener.on_output(link->listener.data, chunk, got);
    }
}

static void receive_events(void *data, const char *bytes, size_t size)
{
    struct worker_link *link = data;
    buffer_add(&link->inbox, bytes, size);
    size_t at = 0;
    while (!link->corrupt) {
        struct message event;
        size_t used = 0;
        enum decoding decoding = message_decode(link->inbox.data + at, link->inbox.size - at, &event, &used);
        link->corrupt = decoding == DECODE_CORRUPT;
        if (decoding != DECODED)
            break;
        if (event.kind == EVENT_DONE)
            receive_output(link); /* while it still belongs to this job */
        link->listener.on_event(link->listener.data, &event);
        at += used;
    }
    buffer_drop_front(&link->inbox, at);
}

void link_receive(struct worker_link *link)
{
    static char chunk[CHUNK_SIZE];
    for (int reads = 0; link->child && !link->corrupt && reads < READS_IN_A_ROUND; reads++) {
        size_t got = child_read(link->child, CHILD_MESSAGES, chunk, sizeof chunk);
        if (!got)
            break;
        receive_events(link, chunk, got);
    }
    receive_output(link);
}

bool link_open(struct worker_link *link, const struct in_process_worker *in_process, struct link_listener listener)
{
    *link = (struct worker_link){ .in_process = in_process, .listener = listener };
    if (in_process) {
        static struct trail own_trail; /* a driver's exit handlers may outlive the link */
        link->trail = &own_trail;
        in_process->begin(link->trail, receive_events, link);
        return true;
    }
    link->child = child_start(WORKER_ARGUMENT, sizeof *link->trail);
    link->trail = link->child ? child_shared(link->child) : NULL;
    return link->child != NULL;
}

void link_send_job(struct worker_link *link, const struct buffer *settings, double timeout, const struct message *job)
{
    struct buffer commands = { 0 };
    buffer_add(&commands, buffer_string(settings) + link->settings_sent, settings->size - link->settings_sent);
    message_encode(&commands, job);
    link->settings_sent = settings->size;
    link->output_size = 0;
    buffer_clear(&link->output_tail);
    link->trail->checks = 0;

    if (link->child)
        child_send(link->child, commands.data, commands.size, timeout);
    struct message command;
    for (size_t at = 0, used = 0;
         !link->child && message_decode(commands.data + at, commands.size - at, &command, &used) == DECODED; at += used)
        link->in_process->obey(&command);
    buffer_free(&commands);
}

const char *link_last_output(struct worker_link *link)
{
    struct buffer *tail = &link->output_tail;
    while (tail->size && strchr("\r\n", tail->data[tail->size - 1]))
        tail->data[--tail->size] = '\0';
    size_t start = tail->size;
    while (start && tail->data[start - 1] != '\n' && tail->data[start - 1] != '\0')
        start--;
    return buffer_string(tail) + start;
}

void link_close(struct worker_link *link)
{
    if (link->child)
        child_free(link->child);
    buffer_free(&link->inbox);
    buffer_free(&link->output_tail);
    *link = (struct worker_link){ 0 };
}
