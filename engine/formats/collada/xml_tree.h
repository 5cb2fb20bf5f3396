// The elements of an XML document, as pointers into its text. Scanning them is faster than a conforming
// parser, and as lenient as assimp about encodings and entities.
//
// The queries accept nullptr as the element, so that they can be chained.
#pragma once

#include "formats/common/stream.h"

typedef struct XmlElement XmlElement;
struct XmlElement {
    char *tag;     // the '<' of the start tag
    char *content; // after the start tag
    char *end;     // after the end tag
    XmlElement *parent;
    XmlElement *subtree_end; // elements are in document order, so those before this one are the descendants
};

// Returns the document node, which the elements follow in one array; release it with free(). `text` is a
// NUL-terminated copy of the stream's source, and the stream locates errors.
[[nodiscard]] XmlElement *xml_tree_create(Stream *stream, char *text);

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is the name of a variable to declare
#define XML_FOR_EACH_CHILD(child, element, name)                                                             \
    for (XmlElement *child = xml_find_child(element, name); child; child = xml_find_sibling(child, name))

#define XML_FOR_EACH_DESCENDANT(descendant, element, name)                                                   \
    for (XmlElement *descendant = xml_find_descendant(element, element, name); descendant;                   \
         descendant = xml_find_descendant(element, descendant, name))
// NOLINTEND(bugprone-macro-parentheses)

// In these, a `name` of nullptr matches any element.
bool xml_has_name(const XmlElement *element, const char *name);
XmlElement *xml_find_child(XmlElement *element, const char *name);
XmlElement *xml_find_sibling(XmlElement *previous, const char *name);
XmlElement *xml_find_descendant(XmlElement *element, XmlElement *previous, const char *name);

// The text between the attribute's quotes; its start is nullptr if the attribute is absent.
Token xml_find_attribute(const XmlElement *element, const char *name);

// Returns the attribute's value with entities expanded, or nullptr. Release it with g_free.
char *xml_copy_attribute(const XmlElement *element, const char *name);

// `fallback` if the attribute is absent or is not a finite number.
double xml_get_number_attribute(const XmlElement *element, const char *name, double fallback);

// The character data before the first child.
Token xml_get_text(const XmlElement *element);

// The same without surrounding whitespace, and with entities expanded. Release it with g_free.
char *xml_copy_text(const XmlElement *element);

// Parses up to `max_count` whitespace-separated numbers of the character data, and returns their count.
size_t xml_parse_numbers(const XmlElement *element, double *numbers, size_t max_count);

// Parses all of them. Release the result with free().
[[nodiscard]] double *xml_copy_numbers(const XmlElement *element, size_t *count, Error *error);
