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

/* Beside the file itself, not beside a link to it, since a rename stays within one file system. */
static char *temporary_name(const char *real_path)
{
    return format_string("%s.%lu.tmp", real_path, os_process_id());
}

bool is_standard_output(const char *path)
{
    return strings_equal(path, "-") || strings_equal(path, "/dev/stdout");
}

const char *path_base_name(const char *path)
{
    size_t length = strlen(path);
    while (length && !strchr("/\\", path[length - 1]))
        length--;
    return path + length;
}

static char *canonical_path(const char *path)
{
    if (is_standard_output(path))
        return copy_string("-");
    if (os_path_kind(path) != PATH_MISSING)
        return os_real_path(path);
    size_t length = (size_t)(path_base_name(path) - path);
    char *folder = length ? copy_bytes(path, length) : copy_string(".");
    char *real_folder = os_real_path(folder);
    char *whole = format_string("%s/%s", real_folder, path + length);
    free(real_folder);
    free(folder);
    return whole;
}

bool is_same_file(const char *left, const char *right)
{
    char *real_left = canonical_path(left);
    char *real_right = canonical_path(right);
    bool same = strings_equal(real_left, real_right) && (is_standard_output(left) || os_path_kind(left) != PATH_DEVICE);
    free(real_left);
    free(real_right);
    return same;
}

bool output_file_probe(const char *path, char **error)
{
    enum path_kind kind = os_path_kind(path);
    if (is_standard_output(path))
        return true;
    if (kind == PATH_FOLDER || !*path) {
        errno = *path ? EISDIR : ENOENT;
        return refuse(path, error);
    }
    if (kind != PATH_MISSING && !os_may_write(path))
        return refuse(path, error);
    if (kind == PATH_DEVICE)
        return true;

    char *real_path = os_real_path(path);
    char *temporary = temporary_name(real_path);
    FILE *stream = os_open_file(temporary, "wb");
    bool writable = stream || refuse(path, error);
    if (stream) {
        fclose(stream);
        os_remove_file(temporary);
    }
    free(temporary);
    free(real_path);
    return writable;
}

static bool write_and_close(const char *path, void (*write)(FILE *stream, const void *data), const void *data)
{
    FILE *stream = os_open_file(path, "wb");
    if (!stream)
        return false;
    write(stream, data);
    bool written = !ferror(stream);
    return fclose(stream) == 0 && written;
}

bool output_file_write(const char *path, FILE *standard_output, void (*write)(FILE *stream, const void *data),
                       const void *data, char **error)
{
    if (is_standard_output(path)) {
        write(standard_output, data);
        return (fflush(standard_output) == 0 && !ferror(standard_output)) || refuse(path, error);
    }
    if (os_path_kind(path) == PATH_DEVICE)
        return write_and_close(path, write, data) || refuse(path, error);

    char *real_path = os_real_path(path);
    char *temporary = temporary_name(real_path);
    bool written =
        (write_and_close(temporary, write, data) && os_replace_file(temporary, real_path)) || refuse(path, error);
    if (!written)
        os_remove_file(temporary);
    free(temporary);
    free(real_path);
    return written;
}
