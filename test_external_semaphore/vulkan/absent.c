/* Built in place of the rest of this folder where there are no Vulkan headers. */
#include "support/allocation.h"
#include "support/party.h"

static int skip(void)
{
    return skip_test("needs Vulkan as the other side, but this program was built without the Vulkan headers");
}

int vulkan_party(MAYBE_UNUSED struct side side, MAYBE_UNUSED cl_uint type, MAYBE_UNUSED bool exports,
                 MAYBE_UNUSED struct party **party)
{
    return skip();
}

int vulkan_allocation(MAYBE_UNUSED struct side side, MAYBE_UNUSED cl_uint type, MAYBE_UNUSED enum layout layout,
                      MAYBE_UNUSED struct allocation **allocation)
{
    return skip();
}
