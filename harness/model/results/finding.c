#include "finding.h"

#include "escape.h"
#include "links.h"
#include "matching.h"

#include <string.h>

/* What one finding may hold, whatever the driver does. */
enum {
    MOST_SHOWN_MESSAGES = 16,
    MOST_FURTHER_MESSAGES = 240,
    LONGEST_SUBJECT = 200,
    LONGEST_FIELD = 1000,
    LONGEST_PROGRAM = 8192
};

bool finding_is_flaky(const struct finding *finding)
{
    return finding->seen < finding->runs;
}

char *finding_id(const char *rule, const char *subject)
{
    /* One word of ASCII, so that it can be typed into a baseline. */
    char *word = copy_escaped(subject, LONGEST_SUBJECT, ESCAPE_WORD);
    struct buffer id = { 0 };
    buffer_add_string(&id, rule);
    buffer_add_char(&id, '/');
    buffer_add_string(&id, word);
    free(word);
    return buffer_take(&id);
}

bool id_is_meant(const char *id, const char *wanted)
{
    return starts_with(id, wanted) && (!id[strlen(wanted)] || id[strlen(wanted)] == ':');
}

struct finding finding_from(const struct rule *rule, const struct message *event)
{
    bool expects_rule = !event->expected || !*event->expected;
    char *passage = spec_reference_for(rule->spec, event->subject);
    struct finding finding = {
        .id = finding_id(rule->id, event->subject),
        .rule = copy_string(rule->id),
        .level = rule->level,
        .seen_now = true,
        .expected = copy_escaped(expects_rule ? rule->text : event->expected, LONGEST_FIELD, ESCAPE_INVALID),
        .actual = copy_escaped(event->actual, LONGEST_FIELD, ESCAPE_INVALID),
        .spec = spec_url(passage),
        .source = copy_escaped(event->source, LONGEST_SUBJECT, ESCAPE_INVALID),
    };
    free(passage);
    if (event->size) {
        char *kernel = copy_bytes(event->bytes, event->size);
        finding.kernel = copy_escaped(kernel, LONGEST_PROGRAM, ESCAPE_INVALID);
        finding.build_log = *event->text ? copy_escaped(event->text, LONGEST_PROGRAM, ESCAPE_INVALID) : NULL;
        free(kernel);
    }
    const char *subject = finding_subject(&finding);
    finding.message = expects_rule
                          ? format_string("%s: %s", subject, finding.actual)
                          : format_string("%s: expected %s; got %s", subject, finding.expected, finding.actual);
    return finding;
}

void finding_add_message(struct finding *finding, const char *message)
{
    finding->seen_now = true;
    if (finding->further.count > MOST_FURTHER_MESSAGES || strings_equal(finding->message, message) ||
        string_list_has(&finding->also, message) || string_list_has(&finding->further, message))
        return;
    finding->varies |= finding->seen != 0;
    if (finding->also.count < MOST_SHOWN_MESSAGES)
        array_push(finding->also, copy_string(message));
    else if (finding->further.count < MOST_FURTHER_MESSAGES)
        array_push(finding->further, copy_string(message));
    else /* so that a pin does not accept in silence what is left out */
        array_push(finding->further, copy_string("more failures than a finding holds"));
}

const char *finding_subject(const struct finding *finding)
{
    return finding->id + strlen(finding->rule) + 1;
}

const char *message_detail(const struct finding *finding, const char *message)
{
    const char *subject = finding_subject(finding);
    if (starts_with(message, subject) && starts_with(message + strlen(subject), ": "))
        return message + strlen(subject) + strlen(": ");
    return message;
}

const char *finding_detail(const struct finding *finding)
{
    return message_detail(finding, finding->message);
}

void pin_mismatch_free(struct pin_mismatch *mismatch)
{
    free(mismatch->entry);
    free(mismatch->was);
    free(mismatch->now);
    *mismatch = (struct pin_mismatch){ 0 };
}

void finding_free(struct finding *finding)
{
    free(finding->id);
    free(finding->rule);
    free(finding->message);
    free(finding->expected);
    free(finding->actual);
    free(finding->spec);
    free(finding->source);
    free(finding->known_reason);
    string_list_free(&finding->also);
    string_list_free(&finding->further);
    string_list_free(&finding->calls);
    string_list_free(&finding->backtrace);
    free(finding->kernel);
    free(finding->build_log);
    pin_mismatch_free(&finding->mismatch);
    json_decref(finding->extra);
}
