// Determines a model's format from its extension and its first bytes.
#pragma once

#include "formats/common/byte_source.h"

typedef enum ModelFormat : uint32_t {
    MODEL_FORMAT_UNKNOWN,
    MODEL_FORMAT_OBJ,
    MODEL_FORMAT_STL,
    MODEL_FORMAT_PLY,
    MODEL_FORMAT_OFF,
    MODEL_FORMAT_LAS,
    MODEL_FORMAT_XYZ,
    MODEL_FORMAT_PTS,
    MODEL_FORMAT_GLTF,
    MODEL_FORMAT_GLB,
    MODEL_FORMAT_FBX,
    MODEL_FORMAT_COLLADA,
    MODEL_FORMAT_3MF,
    MODEL_FORMAT_3DS,
    MODEL_FORMAT_COUNT
} ModelFormat;

// In lower case, without the dot.
const char *model_format_get_extension(ModelFormat format);

// Fails if the content contradicts the extension, or if neither identifies a format.
[[nodiscard]] bool detect_model_format(const char *path, const ByteSource *source, ModelFormat *format,
                                       Error *error);
