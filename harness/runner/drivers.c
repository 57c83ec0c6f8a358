#include "drivers.h"

#include "matching.h"
#include "os.h"
#include "text_file.h"

#include <string.h>

enum { LARGEST_ICD_FILE = 1 << 20 };

#ifdef __ANDROID__
#define LOADER_FOLDER "/system/vendor/Khronos/OpenCL"
#else
#define LOADER_FOLDER "/etc/OpenCL"
#endif

static const char vendors_variable[] = "OCL_ICD_VENDORS";
static const char filenames_variable[] = "OCL_ICD_FILENAMES";
static const char layers_variable[] = "OPENCL_LAYERS";
static const char layer_folder_variable[] = "OPENCL_LAYER_PATH";

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = os_variable(name);
    return value && *value ? value : otherwise;
}

static const char *system_vendor_folder(void)
{
    return variable_or("OPENCL_VENDOR_PATH", LOADER_FOLDER "/vendors");
}

static bool is_icd_file(const char *path)
{
    return glob_matches("*.icd", path);
}

static char *library_named_in(const char *path, char **error)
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

static bool is_bare_name(const char *path)
{
    return !strpbrk(path, "/\\");
}

/* As in ocl-icd, "pocl.icd" may stand for the file of that name in the vendor folder. Gives NULL if there is none. */
static char *installed_icd_file(const char *name)
{
    char *path = format_string("%s/%s", system_vendor_folder(), name);
    if (!is_bare_name(name) || !is_icd_file(name) || os_path_kind(path) != PATH_FILE)
        replace_string(&path, NULL);
    return path;
}

static char *library_to_load(const char *argument, char **error)
{
    enum path_kind kind = os_path_kind(argument);
    if (kind == PATH_FOLDER) {
        *error = format_string("--icd takes a driver's library or its .icd file, and %s is a folder", argument);
        return NULL;
    }
    if (is_icd_file(argument)) {
        char *installed = kind == PATH_FILE ? NULL : installed_icd_file(argument);
        char *library = library_named_in(installed ? installed : argument, error);
        free(installed);
        return library;
    }
    /* A bare name is searched for among the installed libraries, where an older build of the driver may be. */
    return format_string("%s%s", kind == PATH_FILE && is_bare_name(argument) ? "./" : "", argument);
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

struct file_search {
    const char *folder;
    const char *glob;
    string_list paths;
};

static void visit_name(void *data, const char *name)
{
    struct file_search *search = data;
    const char *slash = glob_matches("*/", search->folder) ? "" : "/";
    if (glob_matches(search->glob, name))
        array_push(search->paths, format_string("%s%s%s", search->folder, slash, name));
}

/* Not list_files(): the loaders take hidden files too, and heed letter case. */
static string_list files_in(const char *folder, const char *glob)
{
    struct file_search search = { folder, glob, { 0 } };
    os_list_folder(folder, visit_name, &search);
    string_list_sort(&search.paths);
    return search.paths;
}

/* NULL for a file that a loader passes over. */
static char *library_if_named_in(const char *path)
{
    char *error = NULL;
    char *library = os_path_kind(path) == PATH_FILE ? library_named_in(path, &error) : NULL;
    free(error);
    return library;
}

static void add_icd_file(struct drivers *drivers, const char *path, enum driver_source source)
{
    char *library = library_if_named_in(path);
    if (library)
        add_driver(drivers, library, path, source);
}

static void add_listed(string_list *libraries, const char *variable)
{
    for (const char *at = variable_or(variable, ""); *at; at += *at != '\0') {
        size_t length = strcspn(at, os_path_list_separator);
        if (length)
            array_push(*libraries, copy_bytes(at, length));
        at += length;
    }
}

void drivers_list(struct drivers *drivers)
{
    string_list listed = { 0 };
    add_listed(&listed, filenames_variable);
    FOR_EACH (char *, library, listed)
        add_driver(drivers, *library, filenames_variable, FROM_OCL_ICD_FILENAMES);
    array_free(listed);

    const char *vendors = variable_or(vendors_variable, system_vendor_folder());
    if (os_path_kind(vendors) == PATH_FOLDER) {
        string_list paths = files_in(vendors, "*.icd");
        FOR_EACH (char *, path, paths)
            add_icd_file(drivers, *path, FROM_VENDOR_FOLDER);
        string_list_free(&paths);
    } else if (is_icd_file(vendors)) {
        char *installed = installed_icd_file(vendors);
        add_icd_file(drivers, installed ? installed : vendors, FROM_OCL_ICD_VENDORS);
        free(installed);
    } else if (*variable_or(vendors_variable, "")) {
        add_driver(drivers, copy_string(vendors), vendors_variable, FROM_OCL_ICD_VENDORS);
    }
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

string_list layer_files(void)
{
    return files_in(variable_or(layer_folder_variable, LOADER_FOLDER "/layers"), "*.lay");
}

string_list layer_libraries(void)
{
    string_list libraries = { 0 };
    string_list files = layer_files();
    FOR_EACH (char *, path, files) {
        char *library = library_if_named_in(*path);
        if (library)
            array_push(libraries, library);
    }
    string_list_free(&files);
    add_listed(&libraries, layers_variable);
    return libraries;
}

static char *exchange_variable(const char *name, const char *value)
{
    char *former = os_variable(name) ? copy_string(os_variable(name)) : NULL;
    os_set_variable(name, value);
    return former;
}

struct hidden_layers layers_hide(const struct drivers *drivers)
{
    return (struct hidden_layers){ .listed = exchange_variable(layers_variable, NULL),
                                   .folder = exchange_variable(layer_folder_variable, drivers->folder) };
}

void layers_restore(struct hidden_layers hidden)
{
    os_set_variable(layers_variable, hidden.listed);
    os_set_variable(layer_folder_variable, hidden.folder);
    free(hidden.listed);
    free(hidden.folder);
}
