// simdjson's On-Demand API is used because its DOM rejects integers beyond 64 bits.
#include <charconv>
#include <simdjson.h>

extern "C" {
#include "formats/gltf/json_parser.h"
}

namespace {

namespace ondemand = simdjson::ondemand;
using simdjson::error_code;

static_assert(JSON_PADDING_SIZE >= simdjson::SIMDJSON_PADDING);
constexpr int MAX_DEPTH = 100;

// The children of open containers are a stack at the start of the value array. Closing a container moves
// them to the end, where they stay.
struct TreeBuilder {
    const ondemand::parser *parser;
    JsonValue *stack_end, *closed_begin;
    uint8_t *strings_end;
};

error_code push_value(TreeBuilder &builder, JsonValue value) {
    if (builder.stack_end == builder.closed_begin)
        return simdjson::CAPACITY;
    *builder.stack_end++ = value;
    return simdjson::SUCCESS;
}

// A string with an invalid escape, such as half of a surrogate pair, becomes U+FFFD.
JsonValue unescape_string(TreeBuilder &builder, ondemand::raw_json_string raw) {
    std::string_view text;
    if (builder.parser->unescape(raw, builder.strings_end).get(text))
        text = "\uFFFD";
    else
        *builder.strings_end++ = '\0';
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): both branches end it with a NUL
    return {.type = JSON_TYPE_STRING, .length = static_cast<uint32_t>(text.size()), .string = text.data()};
}

// simdjson 3.0 overflows on "0." followed by more than 19 digits, so a long token is converted again.
error_code parse_number(ondemand::value value, double &number) {
    constexpr size_t MAX_EXACT_LENGTH = 21;
    const std::string_view token = value.raw_json_token();
    SIMDJSON_TRY(value.get_double().get(number));
    if (token.size() > MAX_EXACT_LENGTH)
        std::from_chars(token.data(), token.data() + token.size(), number);
    return simdjson::SUCCESS;
}

error_code close_container(TreeBuilder &builder, JsonType type, JsonValue *first_child) {
    auto length = static_cast<uint32_t>(builder.stack_end - first_child);
    builder.closed_begin -= length;
    memmove(builder.closed_begin, first_child, length * sizeof(JsonValue));
    builder.stack_end = first_child;
    return push_value(builder, {.type = type, .length = length, .children = builder.closed_begin});
}

error_code parse_value(TreeBuilder &builder, ondemand::value value, int depth);

// `source` is a value or the document.
error_code parse_object(TreeBuilder &builder, auto &source, int depth) {
    JsonValue *first_child = builder.stack_end;
    ondemand::object object;
    SIMDJSON_TRY(source.get_object().get(object));
    for (auto result : object) {
        ondemand::field field;
        SIMDJSON_TRY(std::move(result).get(field));
        const JsonValue key = unescape_string(builder, field.key());
        // These are unused, so they may hold anything, such as the NaN that Python writes.
        const std::string_view name(key.string, key.length);
        if (name == "extras" || name == "min" || name == "max")
            continue;
        SIMDJSON_TRY(push_value(builder, key));
        SIMDJSON_TRY(parse_value(builder, field.value(), depth + 1));
        if (builder.stack_end[-1].type == JSON_TYPE_NULL) // some serialisers write absent members as null
            builder.stack_end -= 2;
    }
    return close_container(builder, JSON_TYPE_OBJECT, first_child);
}

error_code parse_array(TreeBuilder &builder, ondemand::value source, int depth) {
    JsonValue *first_child = builder.stack_end;
    ondemand::array array;
    SIMDJSON_TRY(source.get_array().get(array));
    for (auto result : array) {
        ondemand::value element;
        SIMDJSON_TRY(std::move(result).get(element));
        SIMDJSON_TRY(parse_value(builder, element, depth + 1));
    }
    return close_container(builder, JSON_TYPE_ARRAY, first_child);
}

error_code parse_value(TreeBuilder &builder, ondemand::value value, int depth) {
    if (depth > MAX_DEPTH)
        return simdjson::DEPTH_ERROR;
    ondemand::json_type type;
    ondemand::raw_json_string raw;
    JsonValue scalar = {};
    SIMDJSON_TRY(value.type().get(type));
    switch (type) {
    case ondemand::json_type::object: return parse_object(builder, value, depth);
    case ondemand::json_type::array: return parse_array(builder, value, depth);
    case ondemand::json_type::string:
        SIMDJSON_TRY(value.get_raw_json_string().get(raw));
        scalar = unescape_string(builder, raw);
        break;
    case ondemand::json_type::number:
        scalar.type = JSON_TYPE_NUMBER;
        SIMDJSON_TRY(parse_number(value, scalar.number));
        break;
    case ondemand::json_type::boolean:
        scalar.type = JSON_TYPE_BOOLEAN;
        SIMDJSON_TRY(value.get_bool().get(scalar.boolean));
        break;
    case ondemand::json_type::null: break;
    }
    return push_value(builder, scalar);
}

} // namespace

bool json_parse_object(const JsonParseParams *params, size_t *error_offset, Error *error) {
    ondemand::parser parser;
    ondemand::document document;
    error_code status =
        parser.iterate(params->text, params->size, params->size + JSON_PADDING_SIZE).get(document);
    if (status == simdjson::SUCCESS) {
        TreeBuilder builder = {&parser, params->values, params->values + params->value_capacity,
                               reinterpret_cast<uint8_t *>(params->strings)};
        status = parse_object(builder, document, 0);
        const char *location;
        *error_offset = document.current_location().get(location) ? params->size : location - params->text;
    }
    if (status == simdjson::UNCLOSED_STRING || status == simdjson::INCOMPLETE_ARRAY_OR_OBJECT)
        *error_offset = params->size;
    return status == simdjson::SUCCESS ||
           FAIL_WITH_CODE(error, status == simdjson::MEMALLOC ? ERROR_OUT_OF_MEMORY : ERROR_FAILED,
                          "the JSON is invalid or truncated: %s", simdjson::error_message(status));
}
