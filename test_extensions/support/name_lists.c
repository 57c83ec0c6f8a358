#include "name_lists.h"

#include <string.h>

static void free_set(void *set)
{
    name_set_free(set);
}

struct name_set *temporary_set(void)
{
    struct name_set *set = scratch(sizeof *set);
    release_later(free_set, set);
    return set;
}

bool is_first_of_its_name(const struct name_set *set, size_t index)
{
    return name_set_find(set, set->items[index].name) == &set->items[index];
}

bool is_identifier(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    return length > 0 && name[length] == '\0';
}

const char *name_as_subject(const char *name, const char *query)
{
    return is_identifier(name) && strlen(name) < CL_NAME_VERSION_MAX_NAME_SIZE ? name : query;
}

bool lists_extension(const struct record *record, const char *name)
{
    return name_set_has(record_extensions(record), name);
}

size_t count_devices_listing(struct device_list devices, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < devices.count; i++)
        count += lists_extension(device_record(devices.items[i]), name);
    return count;
}
