/* The declared faults: selecting them, and recording that they fired. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static struct catalog_entry *entries;
static size_t entry_count;
static struct catalog_entry *current;

void layer_fail(const char *problem, const char *subject)
{
    fprintf(stderr, "fault layer: %s: %s\n", problem, subject);
    abort();
}

void *layer_reallocate(void *memory, size_t size)
{
    void *resized = realloc(memory, size);
    if (!resized)
        layer_fail("out of memory", "realloc");
    return resized;
}

static struct catalog_entry *find(const char *name, size_t length)
{
    for (size_t i = 0; i < entry_count; i++) {
        const char *candidate = entries[i].fault->name;
        if (strlen(candidate) == length && memcmp(candidate, name, length) == 0)
            return &entries[i];
    }
    return NULL;
}

void fault_register(const struct fault *fault)
{
    entries = layer_reallocate(entries, (entry_count + 1) * sizeof *entries);
    entries[entry_count++] = (struct catalog_entry){ .fault = fault };
}

const struct catalog_entry *catalog_entries(size_t *count)
{
    *count = entry_count;
    return entries;
}

void catalog_apply(const char *names)
{
    if (!names)
        return;
    while (*(names += strspn(names, ", "))) {
        size_t length = strcspn(names, ", ");
        struct catalog_entry *entry = find(names, length);
        if (!entry)
            layer_fail("no such fault", names);
        names += length;
        if (entry->applied)
            continue;
        entry->applied = true;
        catalog_apply(entry->fault->on);
        current = entry;
        entry->fault->apply();
    }
}

struct catalog_entry *catalog_current(void)
{
    return current;
}

void catalog_mark_fired(struct catalog_entry *entry)
{
    if (atomic_exchange(&entry->fired, true))
        return;
    const char *path = getenv("CLCONFORM_FAULT_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%s\n", entry->fault->name);
        fclose(log);
    }
}
