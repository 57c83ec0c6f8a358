/* The flags that restrict the host refuse what they forbid, and nothing else. */
#include "transfers.h"

static bool forbids(cl_mem_flags flags, const struct transfer *transfer)
{
    const struct transfer_command *command = transfer->command;
    bool maps = is_mapping(command);
    bool reads = maps ? transfer->map_flags & CL_MAP_READ : command->classes[TO] == HOST_MEMORY;
    bool writes = maps ? transfer->map_flags != CL_MAP_READ : command->classes[FROM] == HOST_MEMORY;
    return (reads && !(flags & CL_MEM_HOST_READ_ONLY)) || (writes && !(flags & CL_MEM_HOST_WRITE_ONLY));
}

static void check_access(struct test_env env, const struct transfer_command *command, struct store_kind kind)
{
    static const cl_map_flags ways[] = { CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION,
                                         CL_MAP_READ | CL_MAP_WRITE };
    const char *flag = bits_text("cl_mem_flags", kind.flags);
    for (size_t i = 0; i < (is_mapping(command) ? ARRAY_COUNT(ways) : 1); i++) {
        struct transfer *transfer = new_transfer(env, command, kind);
        if (!transfer)
            return;
        transfer->map_flags = ways[i];
        /* The host must not look at what it may only write. */
        transfer->host_cannot_read = !(kind.flags & CL_MEM_HOST_READ_ONLY);
        if (forbids(kind.flags, transfer))
            refuse_transfer(env, command->errors, *transfer, kind.in_buffer ? text("inherited_%s", flag) : flag,
                            transfer_text(transfer), (const cl_int[2]){ CL_INVALID_OPERATION });
        else
            check_transfer(env, transfer, flag, "what the flags allow");
    }
}

static void check_kind(struct test_env env, struct store_kind kind)
{
    static const cl_mem_flags flags[] = { CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS };
    struct command_list commands = commands_of_family(env, kind.class);
    for (size_t i = 0; i < ARRAY_COUNT(flags); i++) {
        kind.flags = flags[i];
        for (size_t j = 0; j < commands.count; j++)
            check_access(env, commands.items[j], kind);
    }
}

TEST(buffer_host_access, .needs = "CL_VERSION_1_2", .cost = 1,
     .summary = "The host-access flags of a buffer, and those that a sub-buffer inherits, bind each command")
{
    check_kind(test_env, (struct store_kind){ .class = BUFFER });
    check_kind(test_env, SUB_BUFFER_KIND);
    return TEST_PASS;
}

TEST(image_host_access, .needs = "CL_VERSION_1_2", .setup = needs_plain_images, .cost = 1,
     .summary = "The host-access flags of an image, and those that it inherits from a buffer, bind each command")
{
    check_kind(test_env, image_kind(CL_MEM_OBJECT_IMAGE2D));
    check_kind(test_env, image_kind(CL_MEM_OBJECT_IMAGE1D_BUFFER));
    return TEST_PASS;
}
