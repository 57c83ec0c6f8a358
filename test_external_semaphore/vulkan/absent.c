/* Built in place of the rest of this folder where there are no Vulkan headers. */
#include "support/allocation.h"
#include "support/party.h"

static struct test_outcome skip(void)
{
    return SKIPPED("needs Vulkan as the other env, but this program was built without the Vulkan headers");
}

struct test_outcome vulkan_party(MAYBE_UNUSED struct test_env env, MAYBE_UNUSED cl_uint type, MAYBE_UNUSED bool exports,
                                 MAYBE_UNUSED struct party *party)
{
    return skip();
}

struct test_outcome vulkan_allocation(MAYBE_UNUSED struct test_env env, MAYBE_UNUSED cl_uint type,
                                      MAYBE_UNUSED enum layout layout, MAYBE_UNUSED struct allocation **allocation)
{
    return skip();
}
