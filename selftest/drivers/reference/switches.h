/* Declaring faults and variants of the reference implementation. Each is a switch that its code asks for by name. */
#ifndef REFERENCE_SWITCHES_H
#define REFERENCE_SWITCHES_H

#include "fault.h"

/* Switches on the fault or variant whose body is running. */
void switch_on(void);
void set_reference_revisions(cl_version revision);

#define REFERENCE_FAULT(id, ...)              \
    FAULT(id, .on = "reference", __VA_ARGS__) \
    {                                         \
        switch_on();                          \
    }
#define REFERENCE_VARIANT(id, ...)            \
    LEGAL(id, .on = "reference", __VA_ARGS__) \
    {                                         \
        switch_on();                          \
    }

/* The basic device runs commands on the caller's thread, and cannot wait for a user event there. */
#define TWO_THREADED_DEVICES .environment = "POCL_DEVICES=pthread pthread", .arguments = "--device 0:0"

#endif
