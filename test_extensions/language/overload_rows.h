/* The built-in functions of OpenCL C that something optional adds or extends. */
#ifndef CLCONFORM_LANGUAGE_OVERLOAD_ROWS_H
#define CLCONFORM_LANGUAGE_OVERLOAD_ROWS_H

#include "rows.h"

void add_overload_lines(struct line_list *lines, cl_device_id device);
void add_enqueue_lines(struct line_list *lines, cl_device_id device);

/* The tables of signatures whose results are checked too. */
extern const struct row_list bit_rows, legacy_atomic_rows, work_group_rows, sub_group_rows;

/* Bindings that the tests of results share with these. */
#define GATHERS "G=reduce|scan_inclusive|scan_exclusive;"
#define SUB_GROUP(extension) "cl_khr_subgroups cl_khr_subgroup_" extension ": "
#define FLOAT_ATOMIC_SPACES(operation)                                                                         \
    "P,W=global,__opencl_c_ext_$B_global_atomic_" operation "|local,__opencl_c_ext_$B_local_atomic_" operation \
    "|generic,__opencl_c_ext_$B_global_atomic_" operation " __opencl_c_ext_$B_local_atomic_" operation ";"
#define FLOAT_ATOMIC_TYPES "T,B=half,fp16|float,fp32|double,fp64;"

#endif
