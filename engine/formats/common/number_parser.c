#include "formats/common/number_parser.h"

#include "formats/common/token.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>

static constexpr int MAX_EXACT_DIGIT_COUNT = 19;  // in a uint64_t
static constexpr int MAX_EXACT_POWER_OF_TEN = 22; // in a double

static inline const char *accumulate_digits(const char *cursor, uint64_t *significand) {
    uint64_t value = *significand;
    for (; is_decimal_digit(*cursor); cursor++)
        value = value * 10 + (uint64_t)(*cursor - '0');
    *significand = value;
    return cursor;
}

// Keeps the leading digits that fit in `significand`, and returns the number of digits dropped.
static int64_t accumulate_leading_digits(const char *cursor, const char *end, uint64_t *significand) {
    int64_t dropped_count = 0;
    for (*significand = 0; cursor < end; cursor++) {
        if (is_decimal_digit(*cursor) && *significand < UINT64_MAX / 10 - 9)
            *significand = *significand * 10 + (uint64_t)(*cursor - '0');
        else
            dropped_count += is_decimal_digit(*cursor);
    }
    return dropped_count;
}

// Fortran writes D for E.
static inline const char *accumulate_exponent(const char *cursor, int64_t *exponent) {
    if ((*cursor | ' ') != 'e' && (*cursor | ' ') != 'd')
        return cursor;
    const char *digit = cursor + 1 + (cursor[1] == '-' || cursor[1] == '+');
    if (!is_decimal_digit(*digit))
        return cursor;
    int64_t value = 0;
    for (; is_decimal_digit(*digit); digit++)
        value = MIN(value * 10 + (*digit - '0'), INT32_MAX);
    *exponent += cursor[1] == '-' ? -value : value;
    return digit;
}

static inline double scale_by_power_of_ten(uint64_t significand, int64_t exponent) {
    static constexpr double POWERS[MAX_EXACT_POWER_OF_TEN + 1] = {
        1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
        1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent <= 0 && exponent >= -MAX_EXACT_POWER_OF_TEN)
        return (double)significand / POWERS[-exponent];
    if (exponent > 0 && exponent <= MAX_EXACT_POWER_OF_TEN)
        return (double)significand * POWERS[exponent];
    return significand ? (double)significand * pow(10, (double)exponent) : 0;
}

// nan and inf, and Microsoft's 1.#QNAN, 1.#IND, 1.#INF and nan(ind).
static bool is_non_finite(const char *magnitude) {
    static const char *const PREFIXES[] = {"nan", "inf", "1.#", "1,#"};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
        if (g_ascii_strncasecmp(magnitude, PREFIXES[i], 3) == 0)
            return true;
    return false;
}

static inline bool is_number_end(char byte, char delimiter) {
    return !is_token_byte(byte) || byte == delimiter;
}

[[gnu::always_inline]] static inline const char *parse_until(const char *text, char delimiter,
                                                             double *number) {
    bool is_negative = *text == '-';
    const char *magnitude = text + (is_negative | (*text == '+'));
    uint64_t significand = 0;
    int64_t exponent = 0;
    const char *cursor = accumulate_digits(magnitude, &significand);
    ptrdiff_t digit_count = cursor - magnitude;
    if (*cursor == '.' || (*cursor == ',' && delimiter != ',' && is_decimal_digit(cursor[1]))) {
        const char *fraction = cursor + 1;
        cursor = accumulate_digits(fraction, &significand);
        exponent = fraction - cursor;
        digit_count -= exponent;
    }
    if (digit_count > MAX_EXACT_DIGIT_COUNT)
        exponent += accumulate_leading_digits(magnitude, cursor, &significand);
    if (!is_number_end(*cursor, delimiter))
        cursor = accumulate_exponent(cursor, &exponent);
    if (digit_count == 0 || !is_number_end(*cursor, delimiter)) {
        if (is_non_finite(magnitude)) {
            while (!is_number_end(*cursor, delimiter))
                cursor++;
            *number = NAN;
            return cursor;
        }
        if (digit_count == 0 || *cursor != '#')
            return nullptr;
    }
    *number = scale_by_power_of_ten(significand, exponent) * (1 - 2 * is_negative);
    return cursor;
}

const char *parse_number(const char *text, double *number) {
    return parse_until(text, ' ', number);
}

const char *parse_delimited_number(const char *text, char delimiter, double *number) {
    // A word that merely starts like "nan" or "inf" is a title or a name.
    const char *end = parse_until(text, delimiter, number);
    return end && isnan(*number) && g_ascii_isalpha(*text) && end - text > 3 && g_ascii_isalpha(text[3]) &&
                   g_ascii_strncasecmp(text, "infinity", 8) != 0
               ? nullptr
               : end;
}
