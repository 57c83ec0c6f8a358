/* Tables of OpenCL C text, and how a row becomes the probes that one device owes.

   A row's pattern is "NEEDS: SIGNATURE" or "NEEDS: <NAME> [ASIDE] STATEMENTS", where the aside is optional. Its
   bindings, such as "T,U=int,uint|long,ulong;N=|2;", repeat it for each choice, with $T, $U and $N replaced. A choice
   may hold the variables of later bindings, and writes a comma as ~. NAME is "function" or "function:overload", and is
   part of findings' ids.

   Every word of the result can ask for a claim: the name of an extension or a feature, CL_VERSION_x_y, SUB_GROUPS
   for whichever gives their basic functions, or a word of the language such as `double4`. The line is left out if the
   device lacks one of them, if it asks for none, or if it meets one of the device's gaps[]. Its subject is the last of
   them in claims[]. */
#ifndef CLCONFORM_LANGUAGE_ROWS_H
#define CLCONFORM_LANGUAGE_ROWS_H

#include "claims.h"
#include "signatures.h"

struct row {
    const char *pattern;
    const char *bindings;
};

struct row_list {
    const struct row *items;
    size_t count;
};
#define ROWS(array) ((struct row_list){ (array), ARRAY_COUNT(array) })

/* Bindings for the rows of any table. T is a type; I and U are the signed and unsigned integers of its size. */
#define SMALL_ "char,char,uchar|uchar,char,uchar|short,short,ushort|ushort,short,ushort"
#define LARGE_ "int,int,uint|uint,int,uint|long,long,ulong|ulong,long,ulong"
#define FLOATS_ "float,int,uint|double,long,ulong|half,short,ushort"
#define INTEGERS "T,I,U=" SMALL_ "|" LARGE_ ";"
#define FLOATS "T,I,U=" FLOATS_ ";"
#define TYPES "T,I,U=" SMALL_ "|" LARGE_ "|" FLOATS_ ";"
#define WIDTHS "N=|2|3|4|8|16;"
#define VECTORS "N=2|3|4|8|16;"

struct line {
    struct probe probe; /* with the subject, what it relies on, the text as its name, and the pragmas that it needs */
    struct signature signature; /* of statements, only the function and the overload */
    const char *aside;          /* or NULL */
    size_t claim;               /* the subject's index in claims[] */
    bool loose;                 /* the text leaves room for a failure to build it */
    size_t order;               /* in which it was added */
    unsigned program;           /* lines share a program only if this is equal, so a crash in one spares the others */

    /* For a line that runs: what its probe's words show, once it has. */
    struct test_outcome (*judge)(struct test_env env, const struct line *line);
    const char *expected;    /* for a finding */
    const char *variant;     /* tells a wrong result from that of another line with the same overload; or NULL */
    const void *data;        /* for `judge` */
    const struct rule *rule; /* for its result, in place of language_claim_runs; or NULL */
    struct test_outcome result;
};

struct line_list {
    struct line *items;
    size_t count;
    size_t capacity;
};

/* Gives the index of the first line that it added. */
size_t add_lines(struct line_list *lines, cl_device_id device, struct row_list rows);

/* Unless this is a success, it becomes the line's result and the line does not run. Gives whether it is. */
bool line_is_ready(struct line *line, struct test_outcome preparation);

#endif
