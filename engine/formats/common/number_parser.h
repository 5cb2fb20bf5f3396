// Parses the numbers of text models. strtod is several times slower, depends on the locale, and rejects the
// spellings of Fortran and Microsoft's C runtime.
#pragma once

// Parses the token at `text`, which ends at whitespace, a NUL or a '#'. Returns its end, or nullptr if it is
// not a number. The result is within 2 ulp; every spelling of infinity or NaN gives NaN.
[[nodiscard]] const char *parse_number(const char *text, double *number);

// The same for a field of a table, which may also end at `delimiter`. If that is a comma, a comma is not a
// decimal separator.
[[nodiscard]] const char *parse_delimited_number(const char *text, char delimiter, double *number);
