/* These faults run on the reference implementation of command buffers. */
#ifndef COMMAND_BUFFER_FAULTS_H
#define COMMAND_BUFFER_FAULTS_H

#include "command_buffers/command_buffers.h"
#include "switches.h"
#include "wrong_calls.h"

#define BUFFER_FAULT(id, ...) FAULT(id, .on = "command_buffers", __VA_ARGS__)
/* One that the implementation asks for by name. */
#define BUFFER_SWITCH(id, ...)    \
    BUFFER_FAULT(id, __VA_ARGS__) \
    {                             \
        switch_on();              \
    }

#endif
