/* A fuzz target takes any bytes, and aborts where a property does not hold. */
#ifndef FUZZ_H
#define FUZZ_H

#include "run.h"

#include <stdio.h>
#include <string.h>

/* Gives 0, as libFuzzer asks. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : property_failed(#condition, __FILE__, __LINE__))
_Noreturn void property_failed(const char *condition, const char *file, int line);

/* Counts the inputs that got past the parser, so that seeds of which none does are noticed. */
extern size_t accepted_inputs;

bool is_utf8(const char *text);
/* What the function writes. The caller frees it. */
char *written_by(void (*write)(FILE *stream, const void *data), const void *data);
/* Makes every report of a judged run, and requires that its result reads back as the same. */
void require_sound_reports(const struct run *run);

#endif
