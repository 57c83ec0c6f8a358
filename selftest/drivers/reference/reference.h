/* Semaphores and external memory for a CPU driver, as part of the fault layer.

   A semaphore's payload is an eventfd, and so is an opaque fd. A sync fd is an eventfd that nobody reads. External
   memory is a memfd. What a device supports is read from its answers, so a variant need only change those. */
#ifndef REFERENCE_H
#define REFERENCE_H

#include "internal.h"

#define SUPPLY(name, function) supply_function(#name, (void (*)(void))(function))

/* Whether the fault or variant of that name is switched on. Asking marks it as fired, so ask last. */
bool does(const char *name);
/* The right code, or a wrong one under the fault of that name. */
cl_int refusal(const char *fault, cl_int code);
/* Ends the program, for tests must not rely on undefined behaviour. Under a fault they may be misled into it. */
void undefined_behaviour(const char *what);

void *copy_of(const void *bytes, size_t size);
cl_int give_answer(const void *answer, size_t size, size_t value_size, void *value, size_t *size_ret);
bool device_lists(cl_device_id device, cl_uint query, cl_properties type);
/* Whether the device reports that revision or a later one. An unknown revision counts as the first. */
bool has_revision(cl_device_id device, const char *extension, cl_version revision);

enum { MOST_CONTEXT_DEVICES = 8 };
struct devices {
    cl_device_id items[MOST_CONTEXT_DEVICES];
    size_t count;
};
struct devices devices_of(cl_context context);
bool has_device(struct devices devices, cl_device_id device);
/* Reads a list that ends in 0, and gives the number of properties that it takes up, with that 0. */
size_t read_devices(const cl_properties *list, struct devices *devices);

/* The arguments that the four enqueue functions share. */
struct enqueuing {
    cl_command_type type;
    cl_command_queue queue;
    cl_uint event_count;
    const cl_event *events;
    cl_event *event;
    cl_context context; /* these two are set by check_enqueuing() */
    cl_device_id device;
};
cl_int check_enqueuing(struct enqueuing *call);
/* Runs `action` on each object when the command's turn comes, then `drop` on each, and completes the command. */
cl_int submit_command(struct enqueuing call, cl_uint count, const void *objects, void (*action)(void *object),
                      void (*drop)(void *object));

struct _cl_semaphore_khr { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the headers name it */
    _Atomic cl_uint references; /* the application's */
    _Atomic cl_uint holders;    /* those, and queued commands */
    _Atomic cl_uint signals;    /* calls that have returned */
    _Atomic cl_uint waits;
    cl_context context;
    struct devices devices;
    cl_properties *properties;
    size_t properties_size;
    cl_uint export_type;
    cl_uint import_type;
    bool keeps_signal; /* these two are for faults */
    const cl_properties *callers_properties;
    int payload;
    int fence; /* an imported sync fd, which the next wait waits for in place of the payload; or -1 */
    int claim; /* an exported sync fd, which the next signal goes to in place of the payload; or -1 */
};

/* These three want the lock held. */
bool is_signaled(cl_semaphore_khr semaphore);
void raise_eventfd(int fd);
void clear_eventfd(int fd);
void lock_semaphores(void);
void unlock_semaphores(void);
void hold_semaphore(cl_semaphore_khr semaphore);
void drop_semaphore(void *object);
cl_uint device_list_token(cl_device_id device);
/* Takes the fd on success. */
cl_int import_handle(cl_semaphore_khr semaphore, cl_properties handle);
/* The semaphore that was last exported, for a fault that hands it out again. */
extern cl_semaphore_khr last_exported;

void install_commands(void);
void install_semaphores(void);
void install_semaphore_commands(void);
void install_handles(void);
void install_memory(void);

#endif
