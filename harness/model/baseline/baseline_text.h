/* The text of a baseline while it is edited. Every line that is not changed is kept as it is. */
#ifndef CLCONFORM_BASELINE_TEXT_H
#define CLCONFORM_BASELINE_TEXT_H

#include "allocate.h"
#include "buffer.h"
#include "string_map.h"

enum line_kind { LINE_BLANK, LINE_COMMENT, LINE_HEADING, LINE_ENTRY /* or its pin */ };

struct baseline_line {
    char *text;
    char *heading; /* trimmed, or NULL */
    enum line_kind kind;
    bool dropped;
    struct buffer after; /* new lines */
};

struct added_section {
    char *heading;
    struct buffer lines;
};

struct baseline_text {
    ARRAY_OF(struct baseline_line) lines;
    ARRAY_OF(struct added_section) sections;
    struct string_map section_index;
};

struct baseline_text baseline_text_from(const char *text);
/* Where to put lines for the first section with this heading, which is made if there is none. */
struct buffer *baseline_text_section(struct baseline_text *text, const char *heading);
/* Gives the edited text, which the caller frees, and frees the rest. */
char *baseline_text_finish(struct baseline_text *text);

#endif
