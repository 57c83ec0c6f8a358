#include "baseline_text.h"

#include "text_file.h"

#include <string.h>

struct baseline_text baseline_text_from(const char *text)
{
    struct baseline_text edited = { 0 };
    char *copy = copy_string(text);
    char *rest = copy;
    for (const char *clean = next_line(&rest); clean; clean = next_line(&rest)) {
        size_t length = strcspn(text, "\n");
        struct baseline_line line = { .text = copy_bytes(text, length) };
        line.kind = !*clean ? LINE_BLANK : *clean == '#' ? LINE_COMMENT : *clean == '[' ? LINE_HEADING : LINE_ENTRY;
        line.heading = line.kind == LINE_HEADING ? copy_string(clean) : NULL;
        array_push(edited.lines, line);
        text += length + (text[length] != '\0');
    }
    free(copy);
    return edited;
}

struct buffer *baseline_text_section(struct baseline_text *text, const char *heading)
{
    size_t index = string_map_add(&text->section_index, heading, text->sections.count)->value;
    if (index >= text->sections.count)
        array_push(text->sections, (struct added_section){ .heading = copy_string(heading) });
    return &text->sections.items[index].lines;
}

/* Gives it the new entries that belong under its heading, or drops it if it has lost all that it held. */
static void finish_old_section(struct baseline_text *text, struct baseline_line *heading, struct baseline_line *end)
{
    struct baseline_line *last_entry = heading;
    bool holds_something = false;
    for (struct baseline_line *line = heading + 1; line < end; line++) {
        last_entry = line->kind == LINE_ENTRY ? line : last_entry;
        holds_something |= line->kind != LINE_BLANK && !line->dropped;
    }
    const struct string_map_entry *found = string_map_find(&text->section_index, heading->heading);
    if (found) {
        struct buffer *entries = &text->sections.items[found->value].lines;
        buffer_add_string(&last_entry->after, buffer_string(entries));
        buffer_clear(entries);
    }
    bool ends_in_comment = heading->heading[strlen(heading->heading) - 1] != ']';
    if (last_entry != heading && !holds_something && !last_entry->after.size && !ends_in_comment)
        for (struct baseline_line *line = heading; line < end; line++)
            line->dropped = true;
}

static void write_text(struct baseline_text *text, struct buffer *out)
{
    for (size_t first = 0, end; first < text->lines.count; first = end) {
        for (end = first + 1; end < text->lines.count && !text->lines.items[end].heading;)
            end++;
        if (text->lines.items[first].heading)
            finish_old_section(text, text->lines.items + first, text->lines.items + end);
    }
    FOR_EACH (struct baseline_line, line, text->lines) {
        if (!line->dropped)
            buffer_printf(out, "%s\n", line->text);
        buffer_add_string(out, buffer_string(&line->after));
    }
    FOR_EACH (struct added_section, section, text->sections) {
        bool is_set_off = out->size < 2 || out->data[out->size - 2] == '\n';
        if (section->lines.size)
            buffer_printf(out, "%s%s\n%s", is_set_off ? "" : "\n", section->heading, section->lines.data);
    }
}

char *baseline_text_finish(struct baseline_text *text)
{
    struct buffer out = { 0 };
    write_text(text, &out);
    FOR_EACH (struct baseline_line, line, text->lines) {
        free(line->text);
        free(line->heading);
        buffer_free(&line->after);
    }
    FOR_EACH (struct added_section, section, text->sections) {
        free(section->heading);
        buffer_free(&section->lines);
    }
    array_free(text->lines);
    array_free(text->sections);
    string_map_free(&text->section_index);
    return buffer_take(&out);
}
