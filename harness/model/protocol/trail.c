#include "trail.h"

#include "matching.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_STEP_WORDS = 48 };

/* The lengths are bounded, since a driver may have written over the trail. */
struct step_key step_key(const struct trail_step *step)
{
    struct step_key key;
    snprintf(key.text, sizeof key.text, "%d:%d %.*s %.*s %.*s", step->place.platform, step->place.device,
             (int)sizeof step->test - 1, step->test, (int)sizeof step->subject - 1, step->subject,
             (int)sizeof step->step - 1, step->step);
    return key;
}

static bool is_word_character(char character)
{
    return character && strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_", character);
}

static bool is_one_of(const char *word, size_t length, const char *const *words)
{
    while (*words && (strlen(*words) != length || memcmp(*words, word, length) != 0))
        words++;
    return *words != NULL;
}

/* Sizes and counts differ between machines, so only the numbers that name a case stay. */
static void add_step_words(struct buffer *out, const char *step)
{
    static const char *const idle[] = { "a", "an", "the", "its", "it", "with", "of", "for", NULL };
    static const char *const numbers[] = { "0", "1", "1D", "2D", "3D", NULL };
    for (const char *at = step; *at;) {
        size_t length = 0;
        while (is_word_character(at[length]))
            length++;
        bool varies = *at >= '0' && *at <= '9' && !is_one_of(at, length, numbers);
        if (length && !is_one_of(at, length, idle)) {
            buffer_add(out, "_", out->size != 0);
            buffer_add(out, varies ? "N" : at, varies ? 1 : length);
        }
        at += length ? length : 1;
    }
    if (out->size <= LONGEST_STEP_WORDS)
        return;
    uint32_t digest = 0;
    for (size_t i = 0; i < out->size; i++)
        digest = digest * 31 + (unsigned char)out->data[i];
    snprintf(out->data + LONGEST_STEP_WORDS - 5, 6, "_%04x", (unsigned)(digest % 65521));
    out->size = LONGEST_STEP_WORDS;
}

bool may_meet_a_command(const char *function)
{
    static const char *const starts[] = { "clEnqueue", "clFinish",       "clFlush", "clGet",
                                          "clRelease", "clSetUserEvent", "clWait" };
    for (size_t i = 0; i < ARRAY_COUNT(starts); i++)
        if (starts_with(function, starts[i]))
            return true;
    return false;
}

static bool names_function(const char *subject, const char *function)
{
    return starts_with(subject, function) && strcspn(subject, ":") == strlen(function);
}

bool loss_subject_adds(const struct trail_step *step, const char *function)
{
    return step->is_tests_own && !step->tentative && function && starts_with(function, "cl") &&
           !names_function(step->subject, function) && !may_meet_a_command(function);
}

struct loss_subject loss_subject(const struct trail_step *step, const char *function)
{
    struct buffer words = { 0 };
    bool is_split = step->is_tests_own && !step->tentative;
    if (is_split && !strchr(step->subject, ':'))
        add_step_words(&words, step->step);
    if (loss_subject_adds(step, function))
        buffer_add_item(&words, ":", function);
    struct loss_subject subject;
    snprintf(subject.text, sizeof subject.text, "%s%s%s", step->subject, words.size ? ":" : "", buffer_string(&words));
    buffer_free(&words);
    return subject;
}
