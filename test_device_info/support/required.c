#include "required.h"

static bool is_required(const struct record *record, cl_uint query)
{
    return record_requirement(record, query) != NOT_REQUIRED;
}

bool required_answer(const struct record *record, cl_uint query, struct answer *answer)
{
    return is_required(record, query) && record_answer(record, query, answer) == CL_SUCCESS;
}

bool required_number(const struct record *record, cl_uint query, cl_ulong *value)
{
    return is_required(record, query) && record_number(record, query, value) == CL_SUCCESS;
}

bool required_string(const struct record *record, cl_uint query, const char **string)
{
    return is_required(record, query) && record_string(record, query, string) == CL_SUCCESS;
}

bool required_names(const struct record *record, cl_uint query, struct name_version_list *list)
{
    return is_required(record, query) && record_name_versions(record, query, list) == CL_SUCCESS;
}

void judge_answers(const struct record *record,
                   void (*judge)(const struct record *record, const struct query *query, struct answer answer))
{
    size_t count;
    const struct query *queries = registry_queries(record->owner, &count);
    for (size_t i = 0; i < count; i++) {
        struct answer answer;
        if (required_answer(record, queries[i].id, &answer))
            judge(record, &queries[i], answer);
    }
}

bool is_custom(const struct record *device)
{
    return (device_type(device->device) & CL_DEVICE_TYPE_CUSTOM) != 0;
}

bool is_opencl_2(const struct record *record)
{
    return CL_VERSION_MAJOR(record_version(record)) == 2;
}

bool is_newer_than_known(const struct record *record)
{
    return record_version(record) > registry_newest_version();
}

const char *short_version_text(cl_version version)
{
    return text("%u.%u", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
}
