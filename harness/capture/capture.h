/* A capture: what drivers did in each call of the query tests, as docs/user/captures.md describes it. */
#ifndef CLCONFORM_CAPTURE_H
#define CLCONFORM_CAPTURE_H

#include "broken_driver.h"
#include "buffer.h"
#include "captured_call.h"

#include <jansson.h>
#include <stdio.h>

enum { LARGEST_CAPTURE = 32 << 20, MOST_CAPTURED_HANDLES = 1024 };

struct capture_host {
    size_t pointer_size;
    size_t ulong_alignment;
    bool big_endian;
};

/* A manner whose room may count from the size of the answer. */
struct usual_manner {
    bool from_size;
    int64_t offset;
    bool no_value;
    bool no_size;
};

struct capture {
    json_t *root;
    struct capture_host host;
    bool constructed;
    const char *layers; /* that it went through, or NULL */
    broken_driver_list broken;
    size_t losses;       /* while it is made: workers that were lost in a call */
    size_t stray_losses; /* and between calls */
    bool holds_every_call;
    ARRAY_OF(struct usual_manner) usual; /* the calls that were made for each answered query */
};

/* What one call did, in this host's byte order. A zeroed outcome is a success that stored nothing. */
struct outcome {
    const char *lost; /* the rule, if the call crashed or hung */
    const char *how;
    cl_int error;
    bool has_size;
    size_t size;
    struct buffer bytes;   /* handles are stand-ins; string pointers point into the capture */
    struct buffer written; /* a bool for each of those */
    size_t before;
    size_t beyond;
};
/* Adds it as stored bytes. False if it does not fit that size. */
bool outcome_add_number(struct outcome *outcome, uint64_t number, size_t size);
void outcome_free(struct outcome *outcome);

const char *function_name(enum captured_function function);
enum captured_function captured_function_named(const char *name); /* or CALL_NONE */
void describe_call(struct buffer *out, const struct captured_call *call);

/* Stand-ins for handles: no address, but each place has its own. A handle that no list gave is `foreign`. */
void *stand_in_for(struct place place);
void *foreign_stand_in(void);
bool stand_in_place(const void *handle, struct place *place);

/* On failure it gives false and a message, which the caller frees. Free the capture either way.
   From then on, the registry gives the sizes that types have on the capture's host. */
bool capture_parse(struct capture *capture, const char *name, const struct buffer *text, char **error);
/* For a worker, which starts after every replayed crash: the same for a text that has passed those checks. */
void capture_parse_again(struct capture *capture, const struct buffer *text);
void capture_free(struct capture *capture);

/* What the supervisor keeps of a capture: the checked text, for the workers, and what the reports say about it. */
struct replay_file {
    struct buffer text;
    bool constructed;
    char *layers;
    broken_driver_list broken;
};
bool replay_file_read(struct replay_file *file, const char *path, char **error);
void replay_file_free(struct replay_file *file);

/* False if the capture does not hold the call. */
bool capture_look_up(const struct capture *capture, struct captured_call call, struct outcome *outcome);
/* False if there is no such call for an answer of that size. */
bool usual_manner_for(struct usual_manner usual, uint64_t size, struct manner *manner);

/* Making one. The first outcome of a call is the one that is kept. */
void capture_create(struct capture *capture, const char *made_by, const char *layers);
/* Forgets every call, since they were made before these drivers were hidden. */
void capture_start_over(struct capture *capture, const broken_driver_list *broken);
/* In a worker: the call and its outcome, as the bytes of a message. It follows string pointers. */
void capture_encode_call(struct buffer *out, const struct captured_call *call, const struct outcome *outcome);
void capture_add_encoded(struct capture *capture, const void *bytes, size_t size);
void capture_add_loss(struct capture *capture, struct captured_call call, const char *rule, const char *how);
/* Gives the file's text, in which a lawful answer takes one line. Nothing may be added afterwards. */
void capture_finish(struct capture *capture, struct buffer *text);

/* The calls that a new capture makes for each answered query. */
const struct usual_manner *capture_usual_manners(size_t *count);

#endif
