// A read-only JSON tree. Each getter accepts nullptr, and treats a value of another type as missing.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum JsonType : uint32_t {
    JSON_TYPE_NULL,
    JSON_TYPE_BOOLEAN,
    JSON_TYPE_NUMBER,
    JSON_TYPE_STRING,
    JSON_TYPE_ARRAY,
    JSON_TYPE_OBJECT
} JsonType;

typedef struct JsonValue {
    JsonType type;
    uint32_t length; // of a string in bytes, or the number of children
    union {
        bool boolean;
        double number;                    // finite
        const char *string;               // NUL-terminated
        const struct JsonValue *children; // an object's keys and values alternate
    };
} JsonValue;

static inline bool json_has_type(const JsonValue *value, JsonType type) {
    return value && value->type == type;
}

static inline const JsonValue *json_find_key(const JsonValue *object, const char *key, size_t key_length) {
    for (uint32_t i = 0; json_has_type(object, JSON_TYPE_OBJECT) && i < object->length; i += 2)
        if (object->children[i].length == key_length &&
            memcmp(object->children[i].string, key, key_length) == 0)
            return &object->children[i + 1];
    return nullptr;
}

static inline const JsonValue *json_get_member(const JsonValue *object, const char *key) {
    return json_find_key(object, key, strlen(key));
}

// `path` is keys separated by '/'.
static inline const JsonValue *json_find_path(const JsonValue *value, const char *path) {
    for (const char *slash; value && (slash = strchr(path, '/')); path = slash + 1)
        value = json_find_key(value, path, (size_t)(slash - path));
    return json_get_member(value, path);
}

static inline uint32_t json_get_length(const JsonValue *array) {
    return array && array->type == JSON_TYPE_ARRAY ? array->length : 0;
}

static inline const JsonValue *json_get_element(const JsonValue *array, uint32_t index) {
    return array && index < json_get_length(array) ? &array->children[index] : nullptr;
}

static inline bool json_get_boolean(const JsonValue *value, bool fallback) {
    return json_has_type(value, JSON_TYPE_BOOLEAN) ? value->boolean : fallback;
}

static inline double json_get_number(const JsonValue *value, double fallback) {
    return json_has_type(value, JSON_TYPE_NUMBER) ? value->number : fallback;
}

// "" if it is missing.
static inline const char *json_get_string(const JsonValue *value) {
    return json_has_type(value, JSON_TYPE_STRING) ? value->string : "";
}
