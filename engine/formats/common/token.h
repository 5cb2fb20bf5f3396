// The lexical rules of the text formats. Lines end with LF, CRLF or CR; every other control character is
// whitespace.
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct Token {
    const char *start;
    size_t length;
} Token;

static inline bool is_line_break(char byte) {
    return byte == '\n' || byte == '\r';
}

static inline bool is_token_byte(char byte) {
    return (unsigned char)byte > ' ';
}

static inline bool is_decimal_digit(char byte) {
    return (unsigned char)(byte - '0') < 10;
}

// For the formats that define no comments, these are the ones that exporters and people add.
static inline bool is_comment_start(const char *text) {
    return *text == '#' || *text == ';' || *text == '%' || (text[0] == '/' && text[1] == '/');
}

// Ignores case. `keyword` is in lower case.
static inline bool token_equals(Token token, const char *keyword) {
    if (token.length != strlen(keyword))
        return false;
    for (size_t i = 0; i < token.length; i++)
        if (token.start[i] + (token.start[i] >= 'A' && token.start[i] <= 'Z' ? 'a' - 'A' : 0) != keyword[i])
            return false;
    return true;
}

// `keywords` ends with nullptr.
static inline bool token_equals_any(Token token, const char *const *keywords) {
    for (; *keywords; keywords++)
        if (token_equals(token, *keywords))
            return true;
    return false;
}

static inline bool token_has_prefix(Token token, const char *keyword) {
    return token.length >= strlen(keyword) && token_equals((Token){token.start, strlen(keyword)}, keyword);
}

// The two arguments of "%.*s", truncated to a length that suits a message.
#define TOKEN_FORMAT_ARGUMENTS(token) (int)((token).length < 40 ? (token).length : 40), (token).start
