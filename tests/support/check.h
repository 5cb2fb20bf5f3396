// cmocka with the headers that it needs first, and assertions on doubles.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Like assert_true, but static analysis knows that nothing runs after a failure.
#define require(condition)                                                                                   \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fail_msg("%s", #condition);                                                                      \
            abort();                                                                                         \
        }                                                                                                    \
    } while (0)

// NaN fails.
#define assert_between(value, min, max) check_between(value, min, max, #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                              \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part))                                                                             \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                                     \
    } while (0)

// Defines a cmocka test that takes no state.
#define TEST(name) static void name([[maybe_unused]] void **state)

static inline void check_between(double value, double min, double max, const char *expression,
                                 const char *file, int line) {
    if (!(value >= min && value <= max)) {
        print_error("%s is %.17g, outside [%.17g, %.17g]\n", expression, value, min, max);
        _fail(file, line);
    }
}
