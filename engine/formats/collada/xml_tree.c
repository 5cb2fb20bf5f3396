#include "formats/collada/xml_tree.h"

#include "base/array.h"
#include "formats/common/model_limits.h"
#include "formats/common/number_parser.h"

#include <math.h>

static constexpr char WHITESPACE[] = " \t\r\n";
static constexpr int MAX_ELEMENT_DEPTH = MAX_NODE_DEPTH + 32;

// Returns a pointer into the delimiter that closes the tag, comment or CDATA section: for a tag, to its '>'.
// Returns nullptr if the text ends first.
static char *find_tag_end(char *tag) {
    if (tag[1] == '!' || tag[1] == '?')
        return strstr(tag, tag[2] == '-' ? "-->" : tag[2] == '[' ? "]]>" : ">");
    char *cursor = strpbrk(tag, "\"'>");
    while (cursor && *cursor != '>') {
        cursor = strchr(cursor + 1, *cursor);
        cursor = cursor ? strpbrk(cursor + 1, "\"'>") : nullptr;
    }
    return cursor;
}

static bool read_elements(Stream *stream, char *text, XmlElement *document) {
    XmlElement *open = document, *next = document + 1;
    int depth = 0;
    for (char *tag = strchr(text, '<'), *end; tag; tag = strchr(end, '<')) {
        end = find_tag_end(tag);
        if (!end)
            break;
        if (tag[1] == '/' && depth > 0) {
            open->end = end + 1;
            open->subtree_end = next;
            open = open->parent;
            if (--depth == 0)
                break;
        }
        if (strchr("/!?", tag[1]))
            continue;
        XmlElement *element = next++;
        *element = (XmlElement){tag, end + 1, end + 1, open, next};
        if (end[-1] == '/')
            continue;
        if (depth++ == MAX_ELEMENT_DEPTH)
            return STREAM_FAIL_AT(stream, (uint64_t)(tag - text), "the node depth exceeds the maximum of %d",
                                  MAX_NODE_DEPTH);
        open = element;
    }
    *document = (XmlElement){.tag = text, .content = text, .end = text, .subtree_end = next};
    return depth == 0 ||
           STREAM_FAIL_AT(stream, strlen(text), "the file ends before </COLLADA>; it is probably truncated");
}

XmlElement *xml_tree_create(Stream *stream, char *text) {
    size_t max_count = 1;
    for (const char *tag = strchr(text, '<'); tag; tag = strchr(tag + 1, '<'))
        max_count += tag[1] != '/';
    g_autofree XmlElement *elements = array_create(max_count, sizeof *elements, stream->context->error);
    return elements && read_elements(stream, text, elements) ? g_steal_pointer(&elements) : nullptr;
}

bool xml_has_name(const XmlElement *element, const char *name) {
    if (!element || !element->parent || !name)
        return element && element->parent;
    size_t length = strlen(name);
    return strncmp(element->tag + 1, name, length) == 0 && strchr(" \t\r\n/>", element->tag[1 + length]);
}

static XmlElement *find_from(XmlElement *first, const XmlElement *parent, const char *name) {
    for (XmlElement *element = first; element < parent->subtree_end; element = element->subtree_end)
        if (xml_has_name(element, name))
            return element;
    return nullptr;
}

XmlElement *xml_find_child(XmlElement *element, const char *name) {
    return element ? find_from(element + 1, element, name) : nullptr;
}

XmlElement *xml_find_sibling(XmlElement *previous, const char *name) {
    return previous ? find_from(previous->subtree_end, previous->parent, name) : nullptr;
}

XmlElement *xml_find_descendant(XmlElement *element, XmlElement *previous, const char *name) {
    if (!element)
        return nullptr;
    for (XmlElement *descendant = previous + 1; descendant < element->subtree_end; descendant++)
        if (xml_has_name(descendant, name))
            return descendant;
    return nullptr;
}

Token xml_find_attribute(const XmlElement *element, const char *name) {
    if (!element || !element->parent)
        return (Token){};
    size_t length = strlen(name);
    for (const char *cursor = element->tag + strcspn(element->tag, " \t\r\n>\"'");;) {
        const char *attribute = cursor + strspn(cursor, WHITESPACE);
        const char *opening_quote = strpbrk(attribute, "\"'>");
        if (*opening_quote == '>') // find_tag_end has matched the same quotes
            return (Token){};
        const char *closing_quote = strchr(opening_quote + 1, *opening_quote);
        if (strcspn(attribute, " \t\r\n=\"'") == length && strncmp(attribute, name, length) == 0)
            return (Token){opening_quote + 1, (size_t)(closing_quote - opening_quote - 1)};
        cursor = closing_quote + 1;
    }
}

static void store_text([[maybe_unused]] GMarkupParseContext *parser, const char *text, size_t length,
                       void *result, [[maybe_unused]] GError **error) {
    g_string_append_len(result, text, (gssize)length);
}

// A value with an invalid entity is copied as it is.
static char *expand_entities(Token token) {
    static const GMarkupParser CALLBACKS = {.text = store_text};
    g_autofree char *value = g_strndup(token.start, token.length);
    if (!value || !strchr(value, '&'))
        return g_steal_pointer(&value);
    g_autofree char *document = g_strconcat("<a>", value, "</a>", nullptr);
    GString *text = g_string_new(nullptr);
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&CALLBACKS, 0, text, nullptr);
    char *expanded = g_string_free(text, !g_markup_parse_context_parse(parser, document, -1, nullptr));
    return expanded ? expanded : g_steal_pointer(&value);
}

char *xml_copy_attribute(const XmlElement *element, const char *name) {
    return expand_entities(xml_find_attribute(element, name));
}

double xml_get_number_attribute(const XmlElement *element, const char *name, double fallback) {
    g_autofree char *text = xml_copy_attribute(element, name);
    double number;
    return text && parse_number(g_strchug(text), &number) && isfinite(number) ? number : fallback;
}

Token xml_get_text(const XmlElement *element) {
    if (!element || element->content == element->end)
        return (Token){"", 0};
    return (Token){element->content, (size_t)(strchr(element->content, '<') - element->content)};
}

char *xml_copy_text(const XmlElement *element) {
    return g_strstrip(expand_entities(xml_get_text(element)));
}

size_t xml_parse_numbers(const XmlElement *element, double *numbers, size_t max_count) {
    size_t length = xml_get_text(element).length, count = 0;
    if (length == 0)
        return 0;
    element->content[length] = '\0'; // parse_number does not stop at '<'
    for (const char *cursor = element->content; count < max_count; count++) {
        while (*cursor && !is_token_byte(*cursor))
            cursor++;
        cursor = parse_number(cursor, &numbers[count]);
        if (!cursor)
            break;
    }
    element->content[length] = '<';
    return count;
}

double *xml_copy_numbers(const XmlElement *element, size_t *count, Error *error) {
    Token text = xml_get_text(element);
    size_t max_count = 1;
    for (size_t i = 1; i < text.length; i++)
        max_count += is_token_byte(text.start[i]) > is_token_byte(text.start[i - 1]);
    double *numbers = array_create(max_count, sizeof *numbers, error);
    *count = numbers ? xml_parse_numbers(element, numbers, max_count) : 0;
    return numbers;
}
