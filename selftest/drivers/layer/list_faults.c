/* Prints the declared faults for the self-tests: one a line, with tabs between the fields. */
#include <stdio.h>
#include <string.h>

#include "internal.h"

int main(void)
{
    size_t count;
    const struct catalog_entry *entries = catalog_entries(&count);
    for (size_t i = 0; i < count; i++) {
        const struct fault *fault = entries[i].fault;
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(entries[earlier].fault->name, fault->name) == 0)
                layer_fail("two faults have one name", fault->name);
        }
        if (fault->fixture)
            continue;
        const char *lists[] = { fault->expect,      fault->on,      fault->tests,   fault->arguments,
                                fault->environment, fault->control, fault->left_out };
        printf("%s\t%d\t%d", fault->name, fault->legal, fault->exit_status);
        for (size_t field = 0; field < COUNT(lists); field++)
            printf("\t%s", lists[field] ? lists[field] : "");
        printf("\n");
    }
    return 0;
}
