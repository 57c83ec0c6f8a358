/* The pieces of a reproducer's C: statements, constants and data. Text from outside goes only into string literals. */
#ifndef CLCONFORM_C_TEXT_H
#define CLCONFORM_C_TEXT_H

#include "clconform/registry.h"
#include "roles.h"
#include "string_list.h"
#include "string_map.h"

enum { WIDTH = 118 };

struct c_program {
    struct symptoms *symptoms;
    struct buffer macros; /* for what <CL/cl.h> may lack */
    struct buffer top;    /* definitions in front of main() */
    struct buffer body;   /* of main() */
    struct buffer bottom; /* and behind it */
    struct string_map counts;
    string_list strings;  /* what c_string() gave */
    char *obstacle;       /* the first reason why the program cannot work */
    const char *platform; /* the names of the job's own */
    const char *device;
    struct pattern_place *patterns; /* see c_data.c */
    size_t pattern_count;
    const char **outputs;      /* for each note: the name of the answer, the size or the sync point that it stored */
    const char *last_callback; /* the counter that was compared last, and its place among the callbacks */
    uint64_t last_callback_order;
    bool has_just_paused;
    const char *last_time; /* the expression for the latest timestamp that was compared, and its value */
    uint64_t last_time_value;
};

/* Each string lasts as long as the program. */
const char *c_string(struct c_program *program, const char *format, ...) PRINTF_LIKE(2, 3);
const char *c_keep(struct c_program *program, struct buffer *text);
const char *c_new_name(struct c_program *program, const char *noun);
void c_obstacle(struct c_program *program, const char *reason);
/* One statement of main(), wrapped. */
void c_line(struct c_program *program, const char *format, ...) PRINTF_LIKE(2, 3);

const char *c_literal(struct c_program *program, const void *bytes, size_t size);
/* What <CL/cl.h> may lack gets a macro. */
const char *c_token(struct c_program *program, const struct token_group *group, uint64_t value);
const char *c_bits(struct c_program *program, const char *type, uint64_t bits);
const char *c_code(struct c_program *program, cl_int code);
const char *c_number(struct c_program *program, uint64_t value);
/* The type, or one that <CL/cl.h> has and that is passed alike. */
const char *c_type(const char *type, enum element_kind kind, size_t size);
/* The object at that address, or NULL. */
const char *c_object(struct c_program *program, uint64_t address, size_t index);

#endif
