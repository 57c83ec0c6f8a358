/* Macros that every part of the program shares. */
#ifndef CLCONFORM_COMMON_H
#define CLCONFORM_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(gnu_printf, format_at, first_at)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define PRINTF_LIKE(format_at, first_at)
#endif

/* BEFORE_MAIN(name) { ... } defines a function that runs when the program starts. */
#if defined(__GNUC__)
#define MAYBE_UNUSED __attribute__((unused))
#define BEFORE_MAIN(name) __attribute__((constructor)) static void name(void)
#else
#pragma section(".CRT$XCU", read)
#define MAYBE_UNUSED
#define BEFORE_MAIN(name)                                                       \
    static void name(void);                                                     \
    __declspec(allocate(".CRT$XCU")) void (*const name##_pointer)(void) = name; \
    static void name(void)
#endif

#endif
