#include "formats/collada/collada_document.h"

#include "base/array.h"

#include <math.h>

typedef struct TextEdit {
    const char *begin, *end, *text;
} TextEdit;

static void destroy_source(void *source) {
    free(((ColladaSource *)source)->values);
    g_free(source);
}

// assimp misreads a number that whitespace separates from its start tag, so the '>' moves past the
// whitespace.
static void move_tag_end_to_text(XmlElement *element) {
    if (element->content == element->end)
        return;
    char *text = element->content + strspn(element->content, " \t\r\n");
    if (*text == '<')
        return;
    element->content[-1] = ' ';
    text[-1] = '>';
    element->content = text;
}

bool collada_document_init(ColladaDocument *document, LoadContext *context) {
    *document =
        (ColladaDocument){.context = context,
                          .text = byte_source_copy(&context->source, 0, context->source.size, context->error),
                          .ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                          .sources = g_hash_table_new_full(nullptr, nullptr, nullptr, destroy_source),
                          .edits = g_array_new(FALSE, FALSE, sizeof(TextEdit)),
                          .edit_texts = g_string_chunk_new(4096)};
    g_auto(Stream) stream = stream_open(context, &context->source);
    document->elements = document->text ? xml_tree_create(&stream, document->text) : nullptr;
    if (!document->elements)
        return false;
    document->root = xml_find_child(document->elements, "COLLADA");
    XML_FOR_EACH_DESCENDANT (element, document->root, nullptr) {
        move_tag_end_to_text(element);
        g_autofree char *id = xml_copy_attribute(element, "id");
        int name_length = (int)MIN(strcspn(element->tag + 1, " \t\r\n>"), 100);
        if (id)
            g_hash_table_insert(document->ids, g_strdup_printf("%.*s#%s", name_length, element->tag + 1, id),
                                element);
    }
    return true;
}

void collada_document_deinit(ColladaDocument *document) {
    free(document->text);
    free(document->elements);
    g_clear_pointer(&document->ids, g_hash_table_unref);
    g_clear_pointer(&document->sources, g_hash_table_unref);
    g_clear_pointer(&document->edits, g_array_unref);
    g_clear_pointer(&document->edit_texts, g_string_chunk_free);
}

void collada_set_error(const ColladaDocument *document, const XmlElement *element, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(Stream) stream = stream_open(document->context, &document->context->source);
    stream_set_error(&stream, (uint64_t)(element->tag - document->text), "%s", message);
}

XmlElement *collada_find_element(const ColladaDocument *document, const char *name, const char *url) {
    if (!url)
        return nullptr;
    g_autofree char *key = g_strconcat(name, "#", url + (*url == '#'), nullptr);
    return g_hash_table_lookup(document->ids, key);
}

XmlElement *collada_resolve(const ColladaDocument *document, const XmlElement *element, const char *attribute,
                            const char *name) {
    g_autofree char *url = xml_copy_attribute(element, attribute);
    return collada_find_element(document, name, url);
}

char *collada_copy_name(const XmlElement *element) {
    static const char *const ATTRIBUTES[] = {"name", "id", "sid"};
    for (size_t i = 0; i < G_N_ELEMENTS(ATTRIBUTES); i++)
        if (xml_find_attribute(element, ATTRIBUTES[i]).length > 0)
            return xml_copy_attribute(element, ATTRIBUTES[i]);
    return g_strdup("");
}

XmlElement *collada_find_input(XmlElement *element, const char *semantic) {
    XML_FOR_EACH_CHILD (input, element, "input") {
        Token value = xml_find_attribute(input, "semantic");
        if (value.length == strlen(semantic) && memcmp(value.start, semantic, value.length) == 0)
            return input;
    }
    return nullptr;
}

XmlElement *collada_find_source(const ColladaDocument *document, XmlElement *element, const char *semantic) {
    return collada_resolve(document, collada_find_input(element, semantic), "source", "source");
}

bool collada_read_source(ColladaDocument *document, XmlElement *source, ColladaSource *result) {
    const ColladaSource *cached = g_hash_table_lookup(document->sources, source);
    if (cached) {
        *result = *cached;
        return true;
    }
    XmlElement *accessor = xml_find_descendant(source, source, "accessor");
    XmlElement *array = collada_resolve(document, accessor, "source", "float_array");
    size_t size;
    double *values = xml_copy_numbers(array ? array : xml_find_child(source, "float_array"), &size,
                                      document->context->error);
    if (!values)
        return false;
    size_t offset = (size_t)fmin(fmax(xml_get_number_attribute(accessor, "offset", 0), 0), (double)size);
    size_t stride = (size_t)fmin(fmax(xml_get_number_attribute(accessor, "stride", 1), 1), UINT32_MAX);
    size_t max_count = (size - offset) / stride;
    double count = fmax(xml_get_number_attribute(accessor, "count", INFINITY), 0);
    memmove(values, values + offset, (size - offset) * sizeof *values);
    *result = (ColladaSource){values, (size_t)fmin(count, (double)max_count), stride};
    g_hash_table_insert(document->sources, source, g_memdup2(result, sizeof *result));
    return true;
}

GPtrArray *collada_read_names(XmlElement *source) {
    XmlElement *array = xml_find_child(source, "Name_array");
    g_autofree char *text = xml_copy_text(array ? array : xml_find_child(source, "IDREF_array"));
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    char *state;
    for (char *name = strtok_r(text, " \t\r\n", &state); name; name = strtok_r(nullptr, " \t\r\n", &state))
        g_ptr_array_add(names, g_strdup(name));
    return names;
}

void collada_replace_text(ColladaDocument *document, const char *begin, const char *end, const char *text) {
    TextEdit edit = {begin, end, g_string_chunk_insert(document->edit_texts, text)};
    g_array_append_val(document->edits, edit);
}

void collada_set_attribute(ColladaDocument *document, const XmlElement *element, const char *name,
                           const char *value) {
    g_autoptr(GString) text = g_string_new(value);
    g_string_replace(text, "&", "&amp;", 0);
    g_string_replace(text, "\"", "&quot;", 0);
    g_string_replace(text, "'", "&apos;", 0);
    Token old_value = xml_find_attribute(element, name);
    if (old_value.start) {
        collada_replace_text(document, old_value.start, old_value.start + old_value.length, text->str);
        return;
    }
    g_autofree char *attribute = g_strdup_printf(" %s=\"%s\"", name, text->str);
    const char *name_end = element->tag + strcspn(element->tag, " \t\r\n/>");
    collada_replace_text(document, name_end, name_end, attribute);
}

static int compare_edits(const void *a, const void *b) {
    const char *a_begin = ((const TextEdit *)a)->begin, *b_begin = ((const TextEdit *)b)->begin;
    return (a_begin > b_begin) - (a_begin < b_begin);
}

GArray *collada_apply_edits(ColladaDocument *document) {
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Token));
    g_array_sort(document->edits, compare_edits);
    const char *cursor = document->text;
    for (guint i = 0; i < document->edits->len; i++) {
        TextEdit edit = g_array_index(document->edits, TextEdit, i);
        if (edit.begin < cursor)
            continue;
        const Token pair[] = {{cursor, (size_t)(edit.begin - cursor)}, {edit.text, strlen(edit.text)}};
        g_array_append_vals(pieces, pair, 2);
        cursor = edit.end;
    }
    Token rest = {cursor, strlen(cursor)};
    return g_array_append_val(pieces, rest);
}
