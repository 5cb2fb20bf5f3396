// A Collada file's XML, and the edits that make assimp read it correctly.
#pragma once

#include "formats/collada/xml_tree.h"

// The values of a <source>: `count` tuples of `stride` numbers.
typedef struct ColladaSource {
    double *values;
    size_t count, stride;
} ColladaSource;

typedef struct ColladaDocument {
    LoadContext *context;
    char *text;
    XmlElement *elements;
    XmlElement *root;    // <COLLADA>; nullptr if there is none
    GHashTable *ids;     // from "NAME#ID" to the element; files reuse an id for different element names
    GHashTable *sources; // from a <source> to its ColladaSource, once it is parsed
    GArray *edits;
    GStringChunk *edit_texts;
} ColladaDocument;

// Scans the context's source, which must be UTF-8. Call collada_document_deinit even after a failure.
[[nodiscard]] bool collada_document_init(ColladaDocument *document, LoadContext *context);
void collada_document_deinit(ColladaDocument *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ColladaDocument, collada_document_deinit)

// Sets the context's error, prefixed with the element's line.
[[gnu::format(printf, 3, 4)]] void collada_set_error(const ColladaDocument *document,
                                                     const XmlElement *element, const char *format, ...);
#define COLLADA_FAIL(document, element, ...) (collada_set_error(document, element, __VA_ARGS__), false)

// ---- Queries. Each returns nullptr if there is no match, and accepts nullptr as the element or URL. ----

// The element called `name` whose id is `url`, with or without its '#'.
XmlElement *collada_find_element(const ColladaDocument *document, const char *name, const char *url);

// The element called `name` that an attribute of `element` refers to.
XmlElement *collada_resolve(const ColladaDocument *document, const XmlElement *element, const char *attribute,
                            const char *name);

// The name, or else the id or sid, or else "". Release it with g_free.
char *collada_copy_name(const XmlElement *element);

XmlElement *collada_find_input(XmlElement *element, const char *semantic);

// The <source> of the element's input with that semantic.
XmlElement *collada_find_source(const ColladaDocument *document, XmlElement *element, const char *semantic);

// The document owns the values. A missing source has none.
[[nodiscard]] bool collada_read_source(ColladaDocument *document, XmlElement *source, ColladaSource *result);

// The items of a source's <Name_array> or <IDREF_array>. Never nullptr.
GPtrArray *collada_read_names(XmlElement *source);

// ---- Edits. They change only the text that assimp reads. One that overlaps an earlier range is ignored.
// ----

// Replaces [begin, end) with a copy of `text`.
void collada_replace_text(ColladaDocument *document, const char *begin, const char *end, const char *text);

void collada_set_attribute(ColladaDocument *document, const XmlElement *element, const char *name,
                           const char *value);

// Returns the edited text as an array of Token, which point into the document.
GArray *collada_apply_edits(ColladaDocument *document);
