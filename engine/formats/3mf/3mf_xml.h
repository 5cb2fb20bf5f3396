// Streams an XML part of a 3MF package through expat, and parses attribute values.
#pragma once

#include "formats/3mf/3mf_package.h"
#include "formats/common/token.h"

// Alternating names and values, ending with nullptr.
typedef const char *const *XmlAttributes;

// Element names have no namespace prefix. A callback that returns false has set the context's error.
typedef struct XmlHandler {
    void *user_data;
    bool (*start_element)(void *user_data, const char *name, XmlAttributes attributes);
    // Optional. `text` is the start of the element's character data, without leading whitespace.
    void (*end_element)(void *user_data, const char *name, const char *text);
} XmlHandler;

// Prefixes an error with the part's name and the line. Rejects a document type declaration, as 3MF requires,
// so no entity is ever expanded.
[[nodiscard]] bool xml_parse_part(LoadContext *context, Package3mf *package, const char *part_name,
                                  XmlHandler handler);

// Returns the value of the attribute `name`, with any namespace prefix, or `fallback`.
const char *xml_get_attribute(XmlAttributes attributes, const char *name, const char *fallback);

// Parses the next item of a whitespace-separated list, and advances `*text`. Returns NO_INDEX unless the item
// is an integer in [0, NO_INDEX).
static inline uint32_t xml_parse_next_index(const char **text) {
    const char *cursor = *text;
    while (*cursor == ' ' || *cursor == '+')
        cursor++;
    const char *first_digit = cursor;
    uint64_t value = 0;
    for (; is_decimal_digit(*cursor) && value < NO_INDEX; cursor++)
        value = value * 10 + (uint64_t)(*cursor - '0');
    *text = cursor;
    return cursor == first_digit || value >= NO_INDEX || is_token_byte(*cursor) ? NO_INDEX : (uint32_t)value;
}

// NO_INDEX if the attribute is absent or invalid.
static inline uint32_t xml_get_index(XmlAttributes attributes, const char *name) {
    const char *text = xml_get_attribute(attributes, name, "");
    return xml_parse_next_index(&text);
}

// Parses the next item of a whitespace-separated list, and advances `*text`. False if it is not a number.
[[nodiscard]] bool xml_parse_next_number(const char **text, double *number);
