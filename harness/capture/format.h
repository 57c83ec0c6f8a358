/* The parts of the format, which the files of this folder share. */
#ifndef CLCONFORM_CAPTURE_FORMAT_H
#define CLCONFORM_CAPTURE_FORMAT_H

#include "capture.h"
#include "clconform/registry.h"

#define LAWFUL "lawful"
#define NOT_MADE "not made"
#define ANY_QUESTION "*"
#define SIZE_CALL ((struct manner){ .no_value = true })

struct label {
    char text[100];
};

/* calls.c: how calls are named. */
bool is_listing(enum captured_function function);
bool is_query(enum captured_function function);
struct label question_label(const struct captured_call *call);
struct label number_label(uint64_t number);
/* Fills in the number or the name. False for a question that this release does not know. */
bool question_parse(const char *label, struct captured_call *call);
struct label manner_label(struct manner manner);
struct label usual_manner_label(struct usual_manner usual);
bool usual_manner_parse(const char *label, struct usual_manner *usual);
/* The type of the call's value. */
const struct query *call_type(const struct captured_call *call);
json_t *owner_at(const struct capture *capture, struct place place); /* borrowed; NULL if there is none */
struct capture_host this_host(void);

/* encoding.c and decoding.c: outcomes as JSON. */
json_t *number_to_json(uint64_t number);
json_t *error_to_json(cl_int error);
json_t *outcome_to_json(const struct captured_call *call, const struct outcome *outcome);
bool number_from_json(const json_t *json, uint64_t *number);
/* Gives NULL, or what is wrong. Free the outcome either way. */
const char *outcome_from_json(const struct capture *capture, const struct captured_call *call, const json_t *json,
                              struct outcome *outcome);
/* Handles and string pointers are real pointers in a replay, so their sizes are converted. */
bool holds_pointers(const struct query *type);
uint64_t size_on_this_host(const struct capture *capture, const struct captured_call *call, uint64_t size);

/* entries.c: what an entry says of each call. Each json_t that these give is the caller's. */
/* An entry's own fields, as an outcome: empty if it has no answer. */
json_t *entry_answer(const json_t *entry);
/* False unless the answer has a value. */
bool answer_size(const struct capture *capture, const struct captured_call *call, const json_t *answer, uint64_t *size);
/* What the specification asks of this call, given the answer. NULL without one. */
json_t *lawful_outcome(const struct capture *capture, const struct captured_call *call, const json_t *answer);
/* Whether an entry with this answer holds the call without naming it. */
bool is_implied(const struct capture *capture, const struct captured_call *call, const json_t *answer);

#endif
