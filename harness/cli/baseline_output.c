#include "baseline_output.h"

#include "escape.h"
#include "matching.h"
#include "os.h"
#include "output_file.h"
#include "text_file.h"
#include "wording.h"

#include <string.h>

static const char file_for_other_drivers[] = "other.txt";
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

static bool open_file(struct updated_file *file, struct baseline *baseline, char **error)
{
    file->existed = is_existing_file(file->path);
    if (!file->existed)
        return true;
    if (!text_file_read(file->path, LARGEST_BASELINE, &file->old_text, error))
        return false;
    if (!loaded_name(baseline, file->path) && !baseline_parse(baseline, file->path, file->old_text.data, error))
        return false;
    file->name_in_baseline = loaded_name(baseline, file->path);
    return true;
}

static void add_file(struct baseline_output *output, const char *path)
{
    FOR_EACH (const struct updated_file, file, output->files)
        if (is_same_file(file->path, path))
            return;
    array_push(output->files, (struct updated_file){ .path = copy_string(path) });
}

static bool is_folder(const char *path)
{
    return !is_standard_output(path) && os_path_kind(path) == PATH_FOLDER;
}

/* The last is the one for entries that belong in no other. */
static bool list_folder(struct baseline_output *output, char **error)
{
    string_list paths = { 0 };
    char *last =
        format_string("%s%s%s", output->path, glob_matches("*/", output->path) ? "" : "/", file_for_other_drivers);
    bool listed = baseline_files(output->path, &paths, error) && output_file_probe(last, error);
    FOR_EACH (char *const, path, paths)
        if (!is_same_file(*path, last))
            add_file(output, *path);
    add_file(output, last);
    free(last);
    string_list_free(&paths);
    return listed;
}

bool baseline_output_open(struct baseline_output *output, struct baseline *baseline, char **error)
{
    if (!is_folder(output->path))
        add_file(output, output->path);
    else if (!list_folder(output, error))
        return false;
    FOR_EACH (struct updated_file, file, output->files)
        if (!open_file(file, baseline, error))
            return false;
    return true;
}

static bool was_edited_meanwhile(const struct updated_file *file)
{
    if (!is_existing_file(file->path))
        return false;
    struct buffer text = { 0 };
    char *error = NULL;
    bool same = text_file_read(file->path, LARGEST_BASELINE, &text, &error) &&
                strings_equal(text.data, buffer_string(&file->old_text));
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

static bool write_file(const struct updated_file *file, const char *text, FILE *standard_output, char **error)
{
    if (strlen(text) > LARGEST_BASELINE) {
        *error = format_string("%s would be larger than the limit of %d MiB, so it was left as it is", file->path,
                               LARGEST_BASELINE >> 20);
        return false;
    }
    struct styled_text styled = { .text = text };
    if (file->existed)
        styled.style = text_file_style(file->path);
    return output_file_write(file->path, standard_output, write_styled_text, &styled, error);
}

bool baseline_output_write(struct baseline_output *output, const struct baseline *baseline, const struct run *run,
                           FILE *standard_output, char **error)
{
    if (run->interrupt || run->trouble)
        return true;
    FOR_EACH (const struct updated_file, file, output->files) {
        if (was_edited_meanwhile(file)) {
            *error = format_string("%s changed during the run, so it was left as it is. Run again", file->path);
            return false;
        }
    }
    size_t count = output->files.count;
    struct baseline_file *texts = allocate(count * sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        const struct updated_file *file = &output->files.items[i];
        texts[i] =
            (struct baseline_file){ file->name_in_baseline, file->existed ? file->old_text.data : new_file_text, NULL };
    }
    output->counts = update_baseline(texts, count, baseline, run, output->renews_pins);
    output->written = true;
    for (size_t i = 0; i < count; i++) {
        const struct updated_file *file = &output->files.items[i];
        const char *text = texts[i].new_text ? texts[i].new_text : texts[i].old_text;
        if (output->written && (texts[i].new_text || (count == 1 && !is_existing_file(file->path))))
            output->written = write_file(file, text, standard_output, error);
        free(texts[i].new_text);
    }
    free(texts);
    return output->written;
}

void baseline_output_describe(const struct baseline_output *output, FILE *stream)
{
    const struct update_counts *counts = &output->counts;
    if (!output->written) {
        print_safely(stream, "The baseline %s was not written.\n", output->path);
        return;
    }
    print_safely(stream, "Baseline %s: %zu added, %zu removed, %zu made flaky, %zu pinned, %zu pinned anew.%s\n",
                 output->path, counts->added, counts->removed, counts->made_flaky, counts->pinned, counts->repinned,
                 counts->to_review ? " Review each line that says TODO." : "");
    if (counts->left)
        print_safely(stream, "It cannot accept %zu failure%s shown above, such as a stale line of another file.\n",
                     counts->left, plural(counts->left));
}

void baseline_output_free(struct baseline_output *output)
{
    FOR_EACH (struct updated_file, file, output->files) {
        free(file->path);
        buffer_free(&file->old_text);
    }
    array_free(output->files);
}
