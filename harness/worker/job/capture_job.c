#include "capture_job.h"

#include "capture.h"
#include "capturing.h"
#include "clconform/calls.h"
#include "reader.h"

static void capture_usual_calls(const struct full_record *record, const struct query *query)
{
    const struct cached_answer *answer = read_answer(&record->public, query->id);
    if ((answer->state != ANSWER_USABLE && !answer->has_flags) || !step_begin(query->name, "capturing it"))
        return;
    size_t count;
    const struct usual_manner *usual = capture_usual_manners(&count);
    for (size_t i = 0; i < count; i++) {
        struct manner manner;
        bool possible = usual_manner_for(usual[i], answer->size, &manner);
        struct query_call call = { NULL, (size_t)manner.room, manner.no_value, manner.no_size };
        if (possible && capture_lacks(&record->public, query->id, call))
            observe_unguarded(record, query->id, call);
    }
    step_end();
}

void capture_the_rest(const struct full_record *record)
{
    size_t count;
    const struct query *queries = registry_queries(record->public.owner, &count);
    for (size_t i = 0; i < count; i++)
        capture_usual_calls(record, &queries[i]);

    const struct extension *extensions = registry_extensions(&count);
    for (size_t i = 0; record->public.owner == OF_PLATFORM && i < count; i++)
        for (size_t k = 0; k < extensions[i].function_count; k++)
            extension_function(record->public.platform, extensions[i].functions[k].name, &(any_function){ NULL });
}
