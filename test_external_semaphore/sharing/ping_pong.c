/* Vulkan and OpenCL take turns at one buffer, with nothing but shared semaphores between the turns. */
#include "support/connection.h"
#include "support/memory.h"

RULE(ping_pong_data, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
     .text = "With shared semaphores between their turns, each API sees all that the other wrote to imported memory.");

enum { ROUNDS = 1000 };

/* Carries the turn in one direction. Without a signaler, the device lacks that direction and the host stands in. */
struct link {
    struct end signaler;
    struct end waiter;
};

struct game {
    struct side side;
    cl_uint type;
    struct allocation *allocation;
    cl_mem shared;
    cl_mem inbox; /* copies on the device keep the host out of the turn */
    cl_mem outbox;
    struct link to_opencl;
    struct link to_vulkan;
    cl_uint *ping;
    cl_uint *pong;
    cl_uint *seen;
};

static int make_link(const struct game *game, struct party *opencl, bool to_opencl, struct link *link)
{
    bool imports = imports_semaphores(game->side.device, game->type);
    /* A sync fd goes the way of its signal. An opaque fd serves either way, whoever exports it. */
    bool from_vulkan = game->type == SYNC_FD ? to_opencl : imports;
    if (from_vulkan ? !imports : !exports_semaphores(game->side.device, game->type)) {
        log_info("the host passes the turn to %s", to_opencl ? "OpenCL" : "Vulkan");
        return TEST_PASS;
    }
    struct party *vulkan = NULL;
    test_step(vulkan_party(game->side, game->type, from_vulkan, &vulkan));
    struct end *exported = from_vulkan == to_opencl ? &link->signaler : &link->waiter;
    struct end *imported = from_vulkan == to_opencl ? &link->waiter : &link->signaler;
    *imported = (struct end){ from_vulkan ? opencl : vulkan, game->type, 0 };
    test_step(new_exportable(from_vulkan ? vulkan : opencl, game->type, exported));
    return game->type == SYNC_FD ? TEST_PASS : share(exported, imported->party, imported);
}

/* After the signal is submitted. Each sync fd stands for one signal, so it gets a new semaphore at the other end. */
static int pass_turn(struct link *link)
{
    if (!link->signaler.party || link->signaler.type != SYNC_FD)
        return TEST_PASS;
    return share(&link->signaler, link->waiter.party, &link->waiter);
}

static int end_turn(struct link *link)
{
    return link->signaler.party && link->signaler.type == SYNC_FD ? act(&link->waiter, DESTROY) : TEST_PASS;
}

static int take_opencl_turn(struct game *game)
{
    struct side side = game->side;
    cl_semaphore_khr begin = opencl_semaphore(game->to_opencl.waiter);
    cl_semaphore_khr done = opencl_semaphore(game->to_vulkan.signaler);
    if (begin)
        test_error(enqueue(wait_for(side, &begin), NULL), "waiting for Vulkan");
    test_error(enqueue(memory_command(side, ACQUIRE, &game->shared), NULL), "acquiring the buffer");
    test_error(clEnqueueCopyBuffer(side.queue, game->shared, game->inbox, 0, 0, ALLOCATION_BYTES, 0, NULL, NULL),
               "reading the buffer");
    test_error(clEnqueueCopyBuffer(side.queue, game->outbox, game->shared, 0, 0, ALLOCATION_BYTES, 0, NULL, NULL),
               "writing the buffer");
    test_error(enqueue(memory_command(side, RELEASE, &game->shared), NULL), "releasing the buffer");
    if (done)
        test_error(enqueue(signal_of(side, &done), NULL), "signaling Vulkan");
    test_error(done ? clFlush(side.queue) : clFinish(side.queue), "submitting the turn");
    return TEST_PASS;
}

/* In the first round the host passes the turns, so that a fault of the memory alone is named as such. */
static int play_round(struct game *game, cl_uint round)
{
    cl_command_queue queue = game->side.queue;
    struct allocation *allocation = game->allocation;
    fill_words(game->ping, ALLOCATION_BYTES, 2 * round);
    fill_words(game->pong, ALLOCATION_BYTES, 2 * round + 1);
    test_error(clEnqueueWriteBuffer(queue, game->outbox, CL_TRUE, 0, ALLOCATION_BYTES, game->pong, 0, NULL, NULL),
               "preparing the answer");

    test_step(allocation->store(allocation, game->ping, game->to_opencl.signaler.semaphore));
    test_step(pass_turn(&game->to_opencl));
    test_step(take_opencl_turn(game));
    test_step(pass_turn(&game->to_vulkan));
    test_step(allocation->load(allocation, game->seen, game->to_vulkan.waiter.semaphore));

    const char *subject = round ? semaphore_type_text(game->type) : memory_type_text(allocation->type);
    bool passed = check_words(round ? &rule_ping_pong_data : &rule_external_memory_release_shows_data, subject,
                              text("as OpenCL wrote it in round %u", round), game->pong, game->seen, ALLOCATION_BYTES);
    test_error(clEnqueueReadBuffer(queue, game->inbox, CL_TRUE, 0, ALLOCATION_BYTES, game->seen, 0, NULL, NULL),
               "reading what OpenCL saw");
    passed &= check_words(round ? &rule_ping_pong_data : &rule_external_memory_acquire_sees_data, subject,
                          text("as Vulkan wrote it in round %u", round), game->ping, game->seen, ALLOCATION_BYTES);
    test_step(end_turn(&game->to_opencl));
    test_step(end_turn(&game->to_vulkan));
    return passed ? TEST_PASS : TEST_FAIL;
}

static int prepare_buffers(struct game *game)
{
    struct side side = game->side;
    bool opaque = lists_type(side.device, CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, OPAQUE_MEMORY);
    const cl_uint type = opaque ? OPAQUE_MEMORY : DMA_BUF;
    test_step(prepare_memory(side));
    test_step(prepare_memory_type(side, type));
    test_step(vulkan_allocation(side, type, LINEAR, &game->allocation));
    game->shared = import_memory(import_of(side.context, game->allocation, NULL));
    if (!game->shared)
        return TEST_FAIL;
    cl_int error = CL_SUCCESS;
    game->inbox = clCreateBuffer(side.context, CL_MEM_READ_WRITE, ALLOCATION_BYTES, NULL, &error);
    test_error(error, "creating a buffer");
    game->outbox = clCreateBuffer(side.context, CL_MEM_READ_WRITE, ALLOCATION_BYTES, NULL, &error);
    test_error(error, "creating a buffer");
    return TEST_PASS;
}

static int play(struct side side, cl_uint type)
{
    struct game game = { .side = side,
                         .type = type,
                         .ping = scratch(ALLOCATION_BYTES),
                         .pong = scratch(ALLOCATION_BYTES),
                         .seen = scratch(ALLOCATION_BYTES) };
    struct party *opencl = NULL;
    test_step(prepare_handle_type(side, type));
    test_step(prepare_buffers(&game));
    test_step(play_round(&game, 0));
    test_step(opencl_party(side, "OpenCL", &opencl));
    test_step(make_link(&game, opencl, true, &game.to_opencl));
    test_step(make_link(&game, opencl, false, &game.to_vulkan));
    if (!begin_passing(type, true))
        return TEST_FAIL;
    int result = TEST_PASS;
    for (cl_uint round = 1; round <= ROUNDS && result == TEST_PASS; round++)
        result = play_round(&game, round);
    step_end();
    if (result == TEST_PASS)
        log_info("%d rounds of %d KiB each way", ROUNDS, ALLOCATION_BYTES / 1024);
    return result;
}

#define PING_PONG_TEST(id, ...)                                                                                \
    SIDE_TEST(id, prepare_sharing, .needs = SEMAPHORES "+" EXTERNAL_SEMAPHORES "+" EXTERNAL_MEMORY, .cost = 2, \
              __VA_ARGS__)

PING_PONG_TEST(ping_pong_opaque_fd, .summary = "Vulkan and OpenCL take 1,000 turns at a buffer, by opaque fds")
{
    return play(side, OPAQUE_FD);
}

PING_PONG_TEST(ping_pong_sync_fd, .summary = "Vulkan and OpenCL take 1,000 turns at a buffer, by sync fds")
{
    return play(side, SYNC_FD);
}
