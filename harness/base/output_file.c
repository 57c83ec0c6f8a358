#include "output_file.h"

#include "allocate.h"
#include "buffer.h"
#include "matching.h"
#include "os.h"

#include <errno.h>
#include <string.h>

static bool refuse(const char *path, char **error)
{
    *error = format_string("cannot write %s: %s. Name a file in a folder that exists, has room and may be written",
                           strings_equal(path, "-") ? "to standard output" : path, strerror(errno));
    return false;
}

enum output_kind output_kind(const char *path)
{
    int descriptor =
        strings_equal(path, "-") || strings_equal(path, "/dev/stdout") ? OUTPUT_DESCRIPTOR : os_descriptor_of(path);
    if (descriptor == OUTPUT_DESCRIPTOR)
        return OUTPUT_STANDARD_OUTPUT;
    if (descriptor == ERROR_DESCRIPTOR)
        return OUTPUT_STANDARD_ERROR;
    return descriptor != NO_DESCRIPTOR || os_path_kind(path) == PATH_DEVICE ? OUTPUT_DEVICE : OUTPUT_FILE;
}

bool is_standard_output(const char *path)
{
    return output_kind(path) == OUTPUT_STANDARD_OUTPUT;
}

const char *path_base_name(const char *path)
{
    size_t length = strlen(path);
    while (length && !strchr("/\\", path[length - 1]))
        length--;
    return path + length;
}

bool is_same_file(const char *left, const char *right)
{
    enum path_kind kind = os_path_kind(left);
    if (kind != PATH_MISSING)
        return kind != PATH_DEVICE && os_is_same_file(left, right);
    char *real_left = os_real_path(left);
    char *real_right = os_real_path(right);
    bool same = strings_equal(real_left, real_right);
    free(real_left);
    free(real_right);
    return same;
}

/* Beside the file itself, not beside a link to it, since a rename stays within one file system. In a folder that
   containers share, another run may have the same process id. */
static FILE *create_temporary(const char *real_path, char **name)
{
    enum { MOST_TRIES = 100 };
    int folder_length = (int)(path_base_name(real_path) - real_path);
    for (int tries = 1;; tries++) {
        *name = format_string("%.*s.clconform-%lu-%d.tmp", folder_length, real_path, os_process_id(), tries);
        FILE *file = os_create_file(*name);
        if (file || errno != EEXIST || tries == MOST_TRIES)
            return file;
        free(*name);
    }
}

/* Without `write`, it only tries. */
static bool replace_file(const char *path, void (*write)(FILE *stream, const void *data), const void *data,
                         char **error)
{
    char *real_path = os_real_path(path);
    char *temporary;
    FILE *file = create_temporary(real_path, &temporary);
    if (file && write)
        write(file, data);
    bool done = file && !ferror(file) && (!write || os_sync_file(file));
    done =
        (file && fclose(file) == 0 && done && (!write || os_replace_file(temporary, real_path))) || refuse(path, error);
    if (file && !(done && write))
        os_remove_file(temporary);
    free(temporary);
    free(real_path);
    return done;
}

bool output_file_probe(const char *path, char **error)
{
    enum output_kind output = output_kind(path);
    if (output == OUTPUT_STANDARD_OUTPUT)
        return true;
    enum path_kind kind = os_path_kind(path);
    if (kind == PATH_MISSING && (errno == ELOOP || errno == ENAMETOOLONG))
        return refuse(path, error);
    if (kind == PATH_FOLDER || !*path) {
        errno = *path ? EISDIR : ENOENT;
        return refuse(path, error);
    }
    if ((kind != PATH_MISSING || output != OUTPUT_FILE) && !os_may_write(path))
        return refuse(path, error);
    return output != OUTPUT_FILE || replace_file(path, NULL, NULL, error);
}

bool output_file_write(const char *path, FILE *standard_output, void (*write)(FILE *stream, const void *data),
                       const void *data, char **error)
{
    enum output_kind kind = output_kind(path);
    if (kind == OUTPUT_FILE)
        return replace_file(path, write, data, error);
    FILE *stream = kind == OUTPUT_STANDARD_OUTPUT ? standard_output : os_open_stream(path);
    if (!stream)
        return refuse(path, error);
    write(stream, data);
    bool written = fflush(stream) == 0 && !ferror(stream);
    return ((stream == standard_output || fclose(stream) == 0) && written) || refuse(path, error);
}

void output_file_remove(const char *path)
{
    char *real_path = os_real_path(path);
    os_remove_file(real_path);
    free(real_path);
}
