#include "drivers.h"

#include "folder.h"
#include "matching.h"
#include "os.h"
#include "text_file.h"

#include <string.h>

enum { LARGEST_ICD_FILE = 1 << 20 };

static const char vendors_variable[] = "OCL_ICD_VENDORS";
static const char filenames_variable[] = "OCL_ICD_FILENAMES";

static bool is_icd_file(const char *path)
{
    return glob_matches("*.icd", path);
}

static char *library_in_icd_file(const char *path, char **error)
{
    struct buffer text = { 0 };
    char *library = NULL;
    if (text_file_read(path, LARGEST_ICD_FILE, &text, error)) {
        char *rest = text.data;
        const char *line = next_line(&rest);
        if (line && *line)
            library = copy_string(line);
        else
            *error = format_string("%s names no library on its first line", path);
    }
    buffer_free(&text);
    return library;
}

static char *library_to_load(const char *argument, char **error)
{
    enum path_kind kind = os_path_kind(argument);
    if (kind == PATH_FOLDER) {
        *error = format_string("--icd takes a driver's library or its .icd file, and %s is a folder", argument);
        return NULL;
    }
    if (is_icd_file(argument))
        return library_in_icd_file(argument, error);
    /* A bare name is searched for among the installed libraries, where an older build of the driver may be. */
    return format_string("%s%s", kind == PATH_FILE && !strpbrk(argument, "/\\") ? "./" : "", argument);
}

char *use_only_driver(const char *library_or_icd_file, char **error)
{
    char *library = library_to_load(library_or_icd_file, error);
    if (!library)
        return NULL;
    /* ocl-icd takes the first as a library. The Khronos loader finds no folder there, and loads the second. */
    os_set_variable(vendors_variable, library);
    os_set_variable(filenames_variable, library);
    return library;
}

static void add_driver(struct drivers *drivers, char *library, const char *named_by, enum driver_source source)
{
    array_push(drivers->list, (struct driver){ library, copy_string(named_by), source, true });
}

static void add_vendor_folder(struct drivers *drivers, const char *folder)
{
    string_list paths = { 0 };
    list_files(folder, "*.icd", &paths);
    FOR_EACH (char *, path, paths) {
        char *error = NULL;
        char *library =
            is_icd_file(*path) && os_path_kind(*path) == PATH_FILE ? library_in_icd_file(*path, &error) : NULL;
        if (library)
            add_driver(drivers, library, *path, FROM_VENDOR_FOLDER);
        free(error); /* a loader passes over such a file too */
    }
    string_list_free(&paths);
}

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = os_variable(name);
    return value && *value ? value : otherwise;
}

void drivers_list(struct drivers *drivers)
{
    for (const char *at = variable_or(filenames_variable, ""); *at; at += *at != '\0') {
        size_t length = strcspn(at, os_path_list_separator);
        add_driver(drivers, copy_bytes(at, length), filenames_variable, FROM_OCL_ICD_FILENAMES);
        at += length;
    }
    const char *vendors = variable_or(vendors_variable, variable_or("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors"));
    if (os_path_kind(vendors) == PATH_FOLDER)
        add_vendor_folder(drivers, vendors);
    else if (*variable_or(vendors_variable, ""))
        add_driver(drivers, copy_string(vendors), vendors_variable, FROM_OCL_ICD_VENDORS);
}

bool drivers_find(struct drivers *drivers)
{
    drivers_list(drivers);
    drivers->folder = os_make_temporary_folder();
    return drivers->folder != NULL;
}

/* Without a library, it removes the file. */
static bool put_icd_file(const struct drivers *drivers, size_t index, const char *library)
{
    char *path = format_string("%s/%zu.icd", drivers->folder, index);
    os_remove_file(path);
    FILE *file = library ? os_open_file(path, "wb") : NULL;
    free(path);
    if (!file)
        return !library;
    bool written = fprintf(file, "%s\n", library) > 0;
    return fclose(file) == 0 && written;
}

bool drivers_apply(const struct drivers *drivers)
{
    char *folder = format_string("%s/", drivers->folder); /* some loaders add no slash of their own */
    const char *vendors = folder;
    struct buffer filenames = { 0 };
    bool applied = true;
    for (size_t i = 0; i < drivers->list.count; i++) {
        const struct driver *driver = &drivers->list.items[i];
        if (driver->source == FROM_VENDOR_FOLDER)
            applied &= put_icd_file(drivers, i, driver->shown ? driver->library : NULL);
        else if (driver->shown && driver->source == FROM_OCL_ICD_VENDORS)
            vendors = driver->library;
        else if (driver->shown)
            buffer_add_item(&filenames, os_path_list_separator, driver->library);
    }
    os_set_variable(vendors_variable, vendors);
    os_set_variable(filenames_variable, filenames.size ? filenames.data : NULL);
    buffer_free(&filenames);
    free(folder);
    return applied;
}

void drivers_free(struct drivers *drivers)
{
    for (size_t i = 0; i < drivers->list.count; i++) {
        if (drivers->folder)
            put_icd_file(drivers, i, NULL);
        free(drivers->list.items[i].library);
        free(drivers->list.items[i].named_by);
    }
    if (drivers->folder)
        os_remove_folder(drivers->folder);
    array_free(drivers->list);
    replace_string(&drivers->folder, NULL);
}
