// Scans the plainest form of XML element, such as <vertex x="1" y="2" z="3"/>. Almost all of a model part
// consists of these, and expat takes several times as long for each.
#pragma once

#include <stddef.h>

constexpr size_t MAX_PLAIN_ATTRIBUTE_COUNT = 10;

typedef struct EmptyElement {
    const char *name;
    const char *attributes[2 * MAX_PLAIN_ATTRIBUTE_COUNT + 1]; // names and values, ending with nullptr
    size_t line_break_count;                                   // in the whitespace before it
} EmptyElement;

// `text` is NUL-terminated, and starts between elements. If whitespace and then an empty element follow, with
// only printable ASCII and no entity, terminates its strings in place and returns its end. Otherwise returns
// nullptr and changes nothing.
char *scan_empty_element(char *text, EmptyElement *element);
