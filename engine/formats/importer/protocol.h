// The records that the importer process, tripod-import, writes to its standard output. Each is a RecordType
// and then the payload listed below. Both ends are built together, so values have the host's layout.
//
// Records of different types may come in any order. A binding to a texture that never arrives is disabled.
// The indices in the pointer-free arrays are validated by scene_state_create.
#pragma once

#include "scene/scene_asset.h"

#include <stdint.h>

// A string is a uint32_t length and that many bytes, without a NUL.
constexpr uint32_t MAX_PROTOCOL_STRING_LENGTH = 4095;

typedef enum RecordType : uint32_t {
    RECORD_PROGRESS = 0x74726970, // a double in [0, 1]
    RECORD_WARNING,               // a string
    RECORD_DEPENDENCY,            // a string
    RECORD_MATERIAL,              // a Material
    RECORD_TEXTURE,               // a TextureRecord, then its texels
    RECORD_MESH,  // a MeshRecord, then each attribute in the order of VERTEX_ATTRIBUTES, then the indices
    RECORD_ARRAY, // an ArrayRecord, then the elements to append
    RECORD_ERROR, // an ErrorCode, then the message as a string; the last record of a failed import
    RECORD_END,   // an EndRecord; the last record of a successful import
} RecordType;

typedef struct TextureRecord {
    uint32_t width, height; // both 0 for an image that failed to decode
} TextureRecord;

typedef struct MeshRecord {
    tripod_vec3 origin;
    uint32_t topology, material;
    uint32_t vertex_count, index_count;
    uint32_t attribute_mask; // bit N is set if VertexAttribute N is present
    uint32_t deformer;
} MeshRecord;

typedef struct ArrayRecord {
    SceneArray array; // SCENE_ARRAY_NAMES omits the empty name at offset 0, which every asset has
    uint32_t count;
} ArrayRecord;

typedef struct EndRecord {
    double unit_meters;
    uint32_t is_z_up;
    uint32_t padding;
} EndRecord;
