#include "folder.h"

#include "buffer.h"
#include "matching.h"
#include "os.h"

struct search {
    const char *folder;
    const char *glob;
    string_list *paths;
};

static void visit_name(void *data, const char *name)
{
    const struct search *search = data;
    const char *slash = glob_matches("*/", search->folder) ? "" : "/";
    if (name[0] != '.' && glob_matches_ignoring_case(search->glob, name))
        array_push(*search->paths, format_string("%s%s%s", search->folder, slash, name));
}

bool list_files(const char *folder, const char *glob, string_list *paths)
{
    if (!os_list_folder(folder, visit_name, &(struct search){ folder, glob, paths }))
        return false;
    string_list_sort(paths);
    return true;
}
