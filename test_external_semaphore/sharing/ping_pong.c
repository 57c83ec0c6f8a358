/* Vulkan and OpenCL take turns at one buffer, with nothing but shared semaphores between the turns. */
#include "support/connection.h"
#include "support/memory.h"

RULE(ping_pong_data, .level = MUST, .spec = "api#_importing_semaphore_external_handles",
     .text = "With shared semaphores between their turns, each API sees all that the other wrote to imported memory.");

enum { ROUNDS = 1000 };

/* Carries the turn in one direction. Without a signaler's semaphore, the device lacks that direction and the host
 * stands in. */
struct link {
    struct end signaler;
    struct end waiter;
};

struct game {
    struct test_env env;
    cl_uint type;
    struct allocation *allocation;
    cl_mem shared;
    cl_mem inbox; /* copies on the device keep the host out of the turn */
    cl_mem outbox;
    struct link to_opencl;
    struct link to_vulkan;
    const cl_uint *pattern; /* each turn writes the part that begins one word further on */
    cl_uint *seen;
};

static struct test_outcome make_link(const struct game *game, struct party opencl, bool to_opencl, struct link *link)
{
    bool imports = imports_semaphores(game->env.device, game->type);
    /* A sync fd goes the way of its signal. An opaque fd serves either way, whoever exports it. */
    bool from_vulkan = game->type == SYNC_FD ? to_opencl : imports;
    if (from_vulkan ? !imports : !exports_semaphores(game->env.device, game->type)) {
        log_info("the host passes the turn to %s", to_opencl ? "OpenCL" : "Vulkan");
        return OUTCOME_OK;
    }
    struct party vulkan;
    TRY(vulkan_party(game->env, game->type, from_vulkan, &vulkan));
    struct end *exported = from_vulkan == to_opencl ? &link->signaler : &link->waiter;
    struct end *imported = from_vulkan == to_opencl ? &link->waiter : &link->signaler;
    *imported = (struct end){ from_vulkan ? opencl : vulkan, game->type, NULL };
    TRY(new_exportable(from_vulkan ? vulkan : opencl, game->type, exported));
    return game->type == SYNC_FD ? OUTCOME_OK : share(exported, imported->party, imported);
}

/* After the signal is submitted. Each sync fd stands for one signal, so it gets a new semaphore at the other end. */
static struct test_outcome pass_turn(struct link *link)
{
    if (link->signaler.type != SYNC_FD)
        return OUTCOME_OK;
    return share(&link->signaler, link->waiter.party, &link->waiter);
}

static struct test_outcome end_turn(struct link *link)
{
    return link->signaler.type == SYNC_FD ? act(&link->waiter, DESTROY) : OUTCOME_OK;
}

static struct test_outcome take_opencl_turn(struct game *game)
{
    const struct test_env env = game->env;
    cl_semaphore_khr begin = game->to_opencl.waiter.semaphore;
    cl_semaphore_khr done = game->to_vulkan.signaler.semaphore;
    if (begin)
        TRY(enqueue_command(command_on(env, WAIT, begin)));
    TRY(enqueue_command(command_on(env, ACQUIRE, game->shared)));
    TRY(clEnqueueCopyBuffer(env.queue, game->shared, game->inbox, 0, 0, ALLOCATION_BYTES, 0, NULL, NULL));
    TRY(clEnqueueCopyBuffer(env.queue, game->outbox, game->shared, 0, 0, ALLOCATION_BYTES, 0, NULL, NULL));
    TRY(enqueue_command(command_on(env, RELEASE, game->shared)));
    return done ? submit(command_on(env, SIGNAL, done)) : outcome_of(clFinish(env.queue));
}

/* In the first round the host passes the turns, so that a fault of the memory alone is named as such. */
static bool check_turn(const struct game *game, size_t round, const struct rule *first_rule, const char *step,
                       const cl_uint *expected)
{
    return check_outcome_by(round ? &rule_ping_pong_data : first_rule,
                            round ? semaphore_type_text(game->type) : memory_type_text(game->allocation->type), step,
                            same_bytes(expected, game->seen, ALLOCATION_BYTES, "the shared buffer"));
}

static struct test_outcome play_round(struct game *game, size_t round)
{
    cl_command_queue queue = game->env.queue;
    struct allocation *allocation = game->allocation;
    const cl_uint *ping = game->pattern + 2 * round;
    const cl_uint *pong = ping + 1;
    TRY(clEnqueueWriteBuffer(queue, game->outbox, CL_TRUE, 0, ALLOCATION_BYTES, pong, 0, NULL, NULL));

    TRY(allocation->store(allocation, ping, game->to_opencl.signaler.semaphore));
    TRY(pass_turn(&game->to_opencl));
    TRY(take_opencl_turn(game));
    TRY(pass_turn(&game->to_vulkan));
    TRY(allocation->load(allocation, game->seen, game->to_vulkan.waiter.semaphore));

    bool passed = check_turn(game, round, &rule_external_memory_release_shows_data, "what OpenCL wrote", pong);
    TRY(clEnqueueReadBuffer(queue, game->inbox, CL_TRUE, 0, ALLOCATION_BYTES, game->seen, 0, NULL, NULL));
    passed &= check_turn(game, round, &rule_external_memory_acquire_sees_data, "what Vulkan wrote", ping);
    if (!passed)
        log_info("that was round %zu", round);
    TRY(end_turn(&game->to_opencl));
    TRY(end_turn(&game->to_vulkan));
    return stop_unless(passed);
}

static struct test_outcome play_rounds(struct game *game)
{
    for (size_t round = 1; round <= ROUNDS; round++)
        TRY(play_round(game, round));
    log_info("%d rounds of %d KiB each way", ROUNDS, ALLOCATION_BYTES / 1024);
    return OUTCOME_OK;
}

static struct test_outcome play(struct test_env env, cl_uint type)
{
    struct game game = { .env = env,
                         .type = type,
                         .pattern = new_pattern(ALLOCATION_BYTES + sizeof(cl_uint) * 2 * (ROUNDS + 1), 0),
                         .seen = scratch(ALLOCATION_BYTES) };
    struct party opencl;
    TRY(needs_handle_type(env.device, type));
    TRY(needs_memory_imports(&env));
    const cl_uint memory_type = imports_memory(env.device, OPAQUE_MEMORY) ? OPAQUE_MEMORY : DMA_BUF;
    TRY(needs_memory_type(env.device, memory_type));
    TRY(vulkan_allocation(env, memory_type, LINEAR, &game.allocation));
    TRY(import_memory(import_of(env.context, game.allocation, NULL), &game.shared));
    TRY(new_buffer(env, ALLOCATION_BYTES, NULL, &game.inbox));
    TRY(new_buffer(env, ALLOCATION_BYTES, NULL, &game.outbox));
    TRY(play_round(&game, 0));
    TRY(opencl_party(env, "OpenCL", &opencl));
    TRY(make_link(&game, opencl, true, &game.to_opencl));
    TRY(make_link(&game, opencl, false, &game.to_vulkan));
    TRY(begin_passing(type, true));
    return end_step_with(play_rounds(&game));
}

#define SHARES_BOTH .needs = SEMAPHORES "+" EXTERNAL_SEMAPHORES "+" EXTERNAL_MEMORY, .setup = needs_sharing

TEST(ping_pong_opaque_fd, SHARES_BOTH, .cost = 2,
     .summary = "Vulkan and OpenCL take 1,000 turns at a buffer, by opaque fds")
{
    return test_result(play(test_env, OPAQUE_FD), "taking turns with Vulkan");
}

TEST(ping_pong_sync_fd, SHARES_BOTH, .cost = 2,
     .summary = "Vulkan and OpenCL take 1,000 turns at a buffer, by sync fds")
{
    return test_result(play(test_env, SYNC_FD), "taking turns with Vulkan");
}
