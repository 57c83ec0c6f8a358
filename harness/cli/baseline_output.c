#include "baseline_output.h"

#include "escape.h"
#include "matching.h"
#include "os.h"
#include "output_file.h"
#include "text_file.h"
#include "wording.h"

static const char new_file_text[] =
    "# Findings of clconform that are accepted for now: a name, an action and the reason.\n";

static bool is_existing_file(const char *path)
{
    return output_kind(path) == OUTPUT_FILE && os_path_kind(path) == PATH_FILE;
}

/* The name under which the baseline holds entries of this file, or NULL. */
static const char *loaded_name(const struct baseline *baseline, const char *path)
{
    char *shown_path = copy_escaped(path, SIZE_MAX, ESCAPE_INVALID);
    const char *found = NULL;
    const char *previous = NULL;
    FOR_EACH (const struct entry, entry, baseline->entries) {
        if (!found && entry->file != previous &&
            (strings_equal(entry->file, shown_path) || is_same_file(entry->file, path)))
            found = entry->file;
        previous = entry->file;
    }
    free(shown_path);
    return found;
}

bool baseline_output_open(struct baseline_output *output, struct baseline *baseline, char **error)
{
    output->existed = is_existing_file(output->path);
    if (!output->existed)
        return true;
    if (!text_file_read(output->path, LARGEST_BASELINE, &output->old_text, error))
        return false;
    if (!loaded_name(baseline, output->path) && !baseline_parse(baseline, output->path, output->old_text.data, error))
        return false;
    output->name_in_baseline = loaded_name(baseline, output->path);
    return true;
}

static bool was_edited_meanwhile(const struct baseline_output *output)
{
    if (!is_existing_file(output->path))
        return false;
    struct buffer text = { 0 };
    char *error = NULL;
    bool same = text_file_read(output->path, LARGEST_BASELINE, &text, &error) &&
                strings_equal(text.data, buffer_string(&output->old_text));
    buffer_free(&text);
    free(error);
    return !same;
}

struct styled_text {
    const char *text;
    struct text_style style;
};

static void write_styled_text(FILE *stream, const void *data)
{
    const struct styled_text *styled = data;
    text_write(stream, styled->text, styled->style);
}

bool baseline_output_write(struct baseline_output *output, const struct baseline *baseline, const struct run *run,
                           FILE *standard_output, char **error)
{
    if (run->interrupt || run->trouble)
        return true;
    if (was_edited_meanwhile(output)) {
        *error = format_string("%s changed during the run, so it was left as it is. Run again", output->path);
        return false;
    }
    struct baseline_update *update = &output->update;
    *update = update_baseline(output->existed ? output->old_text.data : new_file_text,
                              output->name_in_baseline ? output->name_in_baseline : "", baseline, run);
    struct styled_text styled = { .text = buffer_string(&update->text) };
    if (output->existed)
        styled.style = text_file_style(output->path);
    bool is_unchanged = !update->added && !update->removed && !update->made_flaky && is_existing_file(output->path);
    output->written =
        is_unchanged || output_file_write(output->path, standard_output, write_styled_text, &styled, error);
    return output->written;
}

void baseline_output_describe(const struct baseline_output *output, FILE *stream)
{
    const struct baseline_update *update = &output->update;
    if (!output->written) {
        print_safely(stream, "The baseline %s was not written.\n", output->path);
        return;
    }
    print_safely(stream, "Baseline %s: %zu added, %zu removed, %zu made flaky.%s\n", output->path, update->added,
                 update->removed, update->made_flaky, update->added ? " Review each line that says TODO." : "");
    if (update->left)
        print_safely(stream, "It cannot accept %zu failure%s shown above, such as a stale line of another file.\n",
                     update->left, plural(update->left));
}

void baseline_output_free(struct baseline_output *output)
{
    buffer_free(&output->old_text);
    buffer_free(&output->update.text);
}
