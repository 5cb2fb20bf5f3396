// The positions of a <geometry>, in doubles.
//
// assimp rounds positions to floats, and gives each corner its own vertex without saying which position it
// came from. Where that matters, assimp reads a substitute array whose items encode their own indices.
#pragma once

#include "formats/collada/collada_document.h"

// Floats are 8 mm apart here, if the unit is a metre. Map coordinates are all beyond it.
constexpr double MIN_DISTANT_COORDINATE = 1e5;

typedef struct ColladaPositions {
    ColladaSource source;
    size_t offsets[3]; // of X, Y and Z in each tuple
} ColladaPositions;

// A geometry without three-dimensional positions gives a count of 0.
[[nodiscard]] bool collada_read_positions(ColladaDocument *document, XmlElement *geometry,
                                          ColladaPositions *positions);

static inline tripod_vec3 collada_get_position(const ColladaPositions *positions, size_t index) {
    const double *tuple = positions->source.values + index * positions->source.stride;
    return (tripod_vec3){tuple[positions->offsets[0]], tuple[positions->offsets[1]],
                         tuple[positions->offsets[2]]};
}

// Sets whether floats would visibly distort the geometry, because it is far from its origin.
[[nodiscard]] bool collada_check_distance(ColladaDocument *document, XmlElement *geometry, bool *is_distant);

// Substitutes the array of indices for the geometry's `count` positions.
void collada_substitute_indices(ColladaDocument *document, XmlElement *geometry, size_t count);

// Decodes an item of that array. A float holds only 24 bits, so the index is split.
static inline double collada_decode_index(float x, float y) {
    return x + 65536.0 * y;
}
