#include "formats/3mf/3mf_xml.h"

#include "base/array.h"
#include "formats/3mf/3mf_empty_element.h"
#include "formats/common/number_parser.h"

#include <expat.h>

// expat scans an unfinished token again for each block, so small blocks make a long token slow.
static constexpr size_t BLOCK_SIZE = 1 << 20;
static constexpr int MAX_ELEMENT_DEPTH = 100;

typedef struct XmlParse {
    XML_Parser parser;
    XmlHandler handler;
    Error *error;
    bool has_failed, is_utf16;
    int depth;
    char text[16];
    size_t text_length;
    // In the bytes that expat has received. If these are equal, it is between elements.
    XML_Index received_size, last_tag_end;
    size_t scanned_line_count; // which expat has not received
} XmlParse;

static const char *skip_prefix(const char *name) {
    for (const char *cursor = name; *cursor; cursor++)
        if (*cursor == ':')
            return cursor + 1;
    return name;
}

static void stop_parsing(XmlParse *parse) {
    parse->has_failed = true;
    XML_StopParser(parse->parser, XML_FALSE);
}

static bool start_element(XmlParse *parse, const char *name, XmlAttributes attributes) {
    parse->text_length = 0;
    return ++parse->depth <= MAX_ELEMENT_DEPTH
               ? parse->handler.start_element(parse->handler.user_data, skip_prefix(name), attributes)
               : FAIL(parse->error, "the element depth exceeds the maximum of %d", MAX_ELEMENT_DEPTH);
}

static void end_element(XmlParse *parse, const char *name) {
    parse->depth--;
    parse->text[parse->text_length] = '\0';
    if (parse->handler.end_element && !parse->has_failed)
        parse->handler.end_element(parse->handler.user_data, skip_prefix(name), parse->text);
}

static void record_tag_end(XmlParse *parse) {
    parse->last_tag_end = XML_GetCurrentByteIndex(parse->parser) + XML_GetCurrentByteCount(parse->parser);
}

static void handle_start(void *parse, const char *name, const char **attributes) {
    record_tag_end(parse);
    if (!start_element(parse, name, attributes))
        stop_parsing(parse);
}

static void handle_end(void *parse, const char *name) {
    record_tag_end(parse);
    end_element(parse, name);
}

static void handle_text(void *user_data, const char *text, int length) {
    XmlParse *parse = user_data;
    for (int i = 0; i < length && parse->text_length < sizeof parse->text - 1; i++)
        if (parse->text_length > 0 || is_token_byte(text[i]))
            parse->text[parse->text_length++] = text[i];
}

static void reject_document_type(void *user_data, const char *, const char *, const char *, int) {
    XmlParse *parse = user_data;
    error_set(parse->error, "3MF does not allow a document type declaration (<!DOCTYPE>) or its entities");
    stop_parsing(parse);
}

// Exporters copy names into the file without escaping or encoding them. Replaces each stray '&' with '+', and
// each byte that is not UTF-8 with '?'. A sequence that a block boundary may have split is left alone.
static void repair_text(char *text, size_t size) {
    static const char *const ENTITIES[] = {"&#", "&amp;", "&apos;", "&gt;", "&lt;", "&quot;"};
    char *cursor = text, *end = text + size;
    while (cursor < end && (*cursor & 0xC0) == 0x80)
        cursor++;
    for (; cursor < end; cursor++) {
        size_t remaining_size = (size_t)(end - cursor);
        bool is_stray = *cursor == '&';
        for (size_t i = 0; is_stray && i < G_N_ELEMENTS(ENTITIES); i++)
            is_stray = strncmp(cursor, ENTITIES[i], MIN(strlen(ENTITIES[i]), remaining_size)) != 0;
        if (is_stray)
            *cursor = '+';
        if ((*cursor & 0x80) == 0)
            continue;
        gunichar character = g_utf8_get_char_validated(cursor, (gssize)remaining_size);
        bool is_split = character == (gunichar)-2 && end[-1] != '>';
        if (is_split)
            return;
        if (character >= (gunichar)-2)
            *cursor = '?';
        else
            cursor = (char *)g_utf8_next_char(cursor) - 1;
    }
}

static bool run_expat(XmlParse *parse, const char *text, size_t size, bool is_final) {
    parse->received_size += (XML_Index)size;
    if (XML_Parse(parse->parser, text, (int)size, is_final) == XML_STATUS_OK)
        return true;
    enum XML_Error code = XML_GetErrorCode(parse->parser);
    if (!parse->has_failed)
        error_set_code(parse->error, code == XML_ERROR_NO_MEMORY ? ERROR_OUT_OF_MEMORY : ERROR_FAILED,
                       "the XML is invalid or truncated: %s", XML_ErrorString(code));
    return false;
}

// Plain empty elements bypass expat, which receives everything else, up to a '>' at a time.
static bool parse_block(XmlParse *parse, char *cursor, const char *end) {
    size_t min_size = 0; // grows within a long token, since expat rescans that in each call
    while (cursor < end) {
        bool is_between_elements = parse->depth > 0 && parse->last_tag_end == parse->received_size;
        EmptyElement element;
        char *next = is_between_elements ? scan_empty_element(cursor, &element) : nullptr;
        if (next) {
            parse->scanned_line_count += element.line_break_count;
            if (!start_element(parse, element.name, element.attributes))
                return false;
            end_element(parse, element.name);
            cursor = next;
            continue;
        }
        size_t size = (size_t)(end - cursor);
        min_size = is_between_elements ? 0 : MIN(2 * min_size + 1, size);
        const char *tag_end = memchr(cursor + min_size, '>', size - min_size);
        size = tag_end ? (size_t)(tag_end + 1 - cursor) : size;
        if (!parse->is_utf16)
            repair_text(cursor, size);
        if (!run_expat(parse, cursor, size, false))
            return false;
        cursor += size;
    }
    return true;
}

static bool parse_blocks(XmlParse *parse, Package3mf *package, const char *part_name, uint64_t size) {
    g_autofree char *block = array_create(MIN(size, BLOCK_SIZE) + 1, 1, parse->error);
    if (!block)
        return false;
    do {
        size_t block_size = MIN(size, BLOCK_SIZE);
        size -= block_size;
        if (!package_3mf_read(package, block, block_size))
            return false;
        block[block_size] = '\0';
        parse->is_utf16 |= parse->received_size == 0 && memchr(block, '\0', MIN(block_size, 4));
        if (!parse_block(parse, block, block + block_size) || (size == 0 && !run_expat(parse, "", 0, true))) {
            error_prepend(parse->error, "%s: line %zu: ", part_name,
                          XML_GetCurrentLineNumber(parse->parser) + parse->scanned_line_count);
            return false;
        }
    } while (size > 0);
    return true;
}

bool xml_parse_part(LoadContext *context, Package3mf *package, const char *part_name, XmlHandler handler) {
    uint64_t size;
    if (!package_3mf_open_part(package, part_name, &size))
        return false;
    XmlParse parse = {.parser = XML_ParserCreate(nullptr), .handler = handler, .error = context->error};
    if (!parse.parser)
        return FAIL_WITH_CODE(context->error, ERROR_OUT_OF_MEMORY, "out of memory for the XML parser");
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, handle_start, handle_end);
    XML_SetCharacterDataHandler(parse.parser, handle_text);
    XML_SetStartDoctypeDeclHandler(parse.parser, reject_document_type);
    bool ok = parse_blocks(&parse, package, part_name, size);
    XML_ParserFree(parse.parser);
    return ok;
}

const char *xml_get_attribute(XmlAttributes attributes, const char *name, const char *fallback) {
    for (; *attributes; attributes += 2)
        if (strcmp(skip_prefix(attributes[0]), name) == 0 && !g_str_has_prefix(attributes[0], "xmlns:"))
            return attributes[1];
    return fallback;
}

bool xml_parse_next_number(const char **text, double *number) {
    while (**text == ' ') // expat has converted other whitespace to spaces
        ++*text;
    const char *end = parse_number(*text, number);
    *text = end ? end : *text;
    return end != nullptr;
}
