/* Ready-made functions for a test's `.setup`, and further places for commands to run. All last until the test ends. */
#ifndef CLCONFORM_ENVIRONMENT_H
#define CLCONFORM_ENVIRONMENT_H

#include "clconform/outcomes.h"

struct test_outcome needs_images(struct test_env *env);
struct test_outcome needs_compiler(struct test_env *env); /* of OpenCL C */
/* A new context and queue. A test that fails a command needs them: the context is implementation-defined after that.
   Where it needs them from its start, `.own_context` is cheaper. */
struct test_outcome needs_own_context(struct test_env *env);
/* Cheaper, where only a faulty driver fails one: after a finding of this test, the next gets a new context. */
struct test_outcome risks_context(struct test_env *env);

/* Each replaces the queue of `env`, and the second its context too. */
struct test_outcome use_new_queue(struct test_env *env, cl_command_queue_properties properties);
struct test_outcome use_spare_context(struct test_env *env); /* see spare_context() */

/* Another root device of the platform, or NULL. */
cl_device_id other_device(cl_device_id device);

/* `pair` gets the device and another of its platform, in one context. `extension`, which both have, may be NULL. */
struct test_outcome in_two_device_context(cl_device_id device, const char *extension, struct test_env pair[2]);

#endif
