// A face's signature is a sum over its edges of a hash that changes sign with the edge's direction. So it
// does not depend on the first corner, and the reversed face has the negated signature. A small filter over
// the signatures rejects most faces, and only the rest enter a hash table. Inner edges cancel in the sum,
// so a second pass matches coplanar patches whose two sides are divided into faces differently.
#include "formats/mesh_builder/back_to_back_faces.h"

#include "base/array.h"
#include "scene/scene_builder.h"

static constexpr uint64_t HASH_MULTIPLIER = 0x9E3779B97F4A7C15u;
static constexpr uint8_t BOTH_SIDES = 3;

// The faces that have one outline.
typedef struct Outline {
    uint64_t key;      // the signature's magnitude; 0 is an empty slot
    uint32_t material; // NO_INDEX if they have several
    uint8_t sides;     // a bit for each sign of the signature
} Outline;

typedef struct Candidate {
    uint64_t signature;
    Polygon face;
} Candidate;

typedef struct FaceMatcher {
    MeshBuilder *builder;
    ColumnTable *corners;
    uint64_t *vertex_hashes;
    uint8_t *filter; // four slots a byte, each with the sides that occur among its keys
    size_t filter_mask;
    Candidate *candidates;
    size_t candidate_count, candidate_capacity;
    Outline *outlines;
    size_t outline_mask;
    uint32_t *single_sided_materials; // for each material: its copy, or 0 while it has none
} FaceMatcher;

static inline uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ bits >> 32) * HASH_MULTIPLIER;
    return bits ^ bits >> 29;
}

static inline uint64_t hash_position(vec3s position) {
    uint64_t xy = encode_float(position.x + 0.0f) | (uint64_t)encode_float(position.y + 0.0f) << 32;
    return mix_bits(mix_bits(mix_bits(xy + HASH_MULTIPLIER) + encode_float(position.z + 0.0f)));
}

static inline uint64_t compute_signature(const FaceMatcher *matcher, Polygon face) {
    const uint32_t *indices = matcher->corners->columns[COLUMN_VERTEX];
    if (indices[face.first_row] == NO_INDEX)
        return 0;
    uint64_t signature = 0;
    uint64_t start = matcher->vertex_hashes[indices[polygon_get_corner_row(face, face.corner_count - 1)]];
    for (uint32_t corner = 0; corner < face.corner_count; corner++) {
        uint64_t end = matcher->vertex_hashes[indices[polygon_get_corner_row(face, corner)]];
        signature += start * (end >> 32) - end * (start >> 32);
        start = end;
    }
    return signature;
}

static inline uint64_t get_key(uint64_t signature) {
    return MIN(signature, 0 - signature);
}

static inline uint8_t get_side(uint64_t signature) {
    return (uint8_t)(1 << (signature >> 63));
}

static bool add_candidate(FaceMatcher *matcher, Candidate candidate) {
    if (!array_reserve(&matcher->candidates, &matcher->candidate_capacity, matcher->candidate_count + 1,
                       sizeof candidate, matcher->builder->context->error))
        return false;
    matcher->candidates[matcher->candidate_count] = candidate;
    matcher->candidate_count += candidate.signature != 0;
    return true;
}

static bool find_candidates(FaceMatcher *matcher) {
    const MeshBuilder *builder = matcher->builder;
    size_t row_count = matcher->corners->row_count, mask = matcher->filter_mask;
    uint8_t *filter = matcher->filter;
    g_autofree uint32_t *slots =
        array_create(row_count / 3, sizeof *slots, builder->context->error); // by face
    if (!slots)
        return false;
    for (size_t row = 0, next_polygon = 0, i = 0; row < row_count; i++) {
        Polygon face = mesh_builder_get_face(builder, row, &next_polygon);
        row += polygon_get_row_count(face);
        // The constant unrolls the loop for triangles.
        uint64_t signature = face.corner_count == 3 ? compute_signature(matcher, (Polygon){face.first_row, 3})
                                                    : compute_signature(matcher, face);
        uint32_t slot = slots[i] = (uint32_t)(get_key(signature) >> 16 & mask);
        filter[slot / 4] |= get_side(signature) << 2 * (slot % 4);
    }
    for (size_t row = 0, next_polygon = 0, i = 0; row < row_count; i++) {
        Polygon face = mesh_builder_get_face(builder, row, &next_polygon);
        row += polygon_get_row_count(face);
        if ((filter[slots[i] / 4] >> 2 * (slots[i] % 4) & BOTH_SIDES) == BOTH_SIDES &&
            !add_candidate(matcher, (Candidate){compute_signature(matcher, face), face}))
            return false;
    }
    return true;
}

static Outline *find_outline(const FaceMatcher *matcher, uint64_t signature) {
    for (size_t probe = mix_bits(get_key(signature));; probe++) {
        Outline *outline = &matcher->outlines[probe & matcher->outline_mask];
        if (outline->key == 0 || outline->key == get_key(signature))
            return outline;
    }
}

static Submesh get_submesh(const FaceMatcher *matcher, Polygon face) {
    const uint32_t *submeshes = matcher->corners->columns[COLUMN_MATERIAL];
    uint32_t index = submeshes ? submeshes[face.first_row] : NO_INDEX;
    return *part_table_get_submesh(matcher->builder->parts, index == NO_INDEX ? 0 : index);
}

static tripod_vec3 compute_face_normal(const FaceMatcher *matcher, Polygon face) {
    tripod_vec3 normal = {};
    const Mesh geometry = {.positions = matcher->builder->vertices.positions};
    for (size_t row = face.first_row; row < face.first_row + polygon_get_row_count(face); row += 3)
        normal = tripod_vec3_add(
            normal, mesh_compute_face_normal(&geometry, matcher->corners->columns[COLUMN_VERTEX] + row));
    return normal;
}

// A patch is a run of consecutive double-sided faces with one submesh and one normal. Its Polygon gives only
// its rows.
static bool find_patch_candidates(FaceMatcher *matcher) {
    constexpr double MIN_COSINE = 1 - 1e-8;
    const Material *materials = matcher->builder->context->asset->materials;
    Candidate patch = {};
    tripod_vec3 patch_normal = {};
    Submesh patch_submesh = {.material = NO_INDEX};
    matcher->candidate_count = 0;
    for (size_t row = 0, next_polygon = 0; row < matcher->corners->row_count;) {
        Polygon face = mesh_builder_get_face(matcher->builder, row, &next_polygon);
        row += polygon_get_row_count(face);
        uint64_t signature = compute_signature(matcher, face);
        Submesh submesh = get_submesh(matcher, face);
        if (signature == 0 || !materials[submesh.material].double_sided) {
            patch_submesh.material = NO_INDEX;
            continue;
        }
        tripod_vec3 normal = tripod_vec3_normalize(compute_face_normal(matcher, face));
        if (submesh.material == patch_submesh.material && submesh.node == patch_submesh.node &&
            tripod_vec3_dot(normal, patch_normal) > MIN_COSINE) {
            patch.signature += signature;
            patch.face.corner_count += face.corner_count - 2;
            continue;
        }
        // The first pass has already tried each single triangle.
        if (patch.face.corner_count > 3 && !add_candidate(matcher, patch))
            return false;
        patch = (Candidate){signature, face};
        patch_normal = normal;
        patch_submesh = submesh;
    }
    return add_candidate(matcher, patch);
}

// A single-sided face keeps its winding, so normals behind it are negated.
static void orient_normals(const FaceMatcher *matcher, Polygon face) {
    uint32_t *normals = matcher->corners->columns[COLUMN_NORMAL];
    if (!normals)
        return;
    tripod_vec3 face_normal = compute_face_normal(matcher, face);
    size_t end_row = face.first_row + polygon_get_row_count(face);
    for (size_t row = face.first_row; row < end_row; row++) {
        tripod_vec3 normal = vec3_to_double(normal_unpack(normals[row]));
        if (normals[row] != NO_INDEX && tripod_vec3_dot(normal, face_normal) < 0)
            normals[row] = encode_normal(tripod_vec3_scale(normal, -1));
    }
}

static bool make_single_sided(const FaceMatcher *matcher, Polygon face) {
    LoadContext *context = matcher->builder->context;
    Submesh submesh = get_submesh(matcher, face);
    uint32_t *copy_index = &matcher->single_sided_materials[submesh.material];
    if (*copy_index == 0) {
        Material copy = context->asset->materials[submesh.material];
        copy.double_sided = false;
        *copy_index = context->asset->material_count;
        if (!scene_asset_add_material(context->asset, copy, context->error))
            return false;
    }
    if (!column_table_enable(matcher->corners, COLUMN_MATERIAL, context->error))
        return false;
    uint32_t index = part_table_intern_submesh(matcher->builder->parts, (Submesh){submesh.node, *copy_index});
    for (size_t i = 0; i < polygon_get_row_count(face); i++)
        matcher->corners->columns[COLUMN_MATERIAL][face.first_row + i] = index;
    orient_normals(matcher, face);
    return true;
}

static bool match_candidates(FaceMatcher *matcher, bool has_varying_color) {
    matcher->outline_mask = ((size_t)2 << g_bit_storage(matcher->candidate_count)) - 1;
    free(matcher->outlines);
    matcher->outlines =
        array_create_zeroed(matcher->outline_mask + 1, sizeof(Outline), matcher->builder->context->error);
    if (!matcher->outlines)
        return false;
    for (size_t i = 0; i < matcher->candidate_count; i++) {
        const Candidate *candidate = &matcher->candidates[i];
        Outline *outline = find_outline(matcher, candidate->signature);
        uint32_t material = get_submesh(matcher, candidate->face).material;
        *outline =
            (Outline){.key = get_key(candidate->signature),
                      .material = outline->key == 0 || outline->material == material ? material : NO_INDEX,
                      .sides = outline->sides | get_side(candidate->signature)};
    }
    for (size_t i = 0; i < matcher->candidate_count; i++) {
        const Outline *outline = find_outline(matcher, matcher->candidates[i].signature);
        if (outline->sides == BOTH_SIDES && (has_varying_color || outline->material == NO_INDEX) &&
            !make_single_sided(matcher, matcher->candidates[i].face))
            return false;
    }
    return true;
}

bool cull_back_to_back_faces(MeshBuilder *builder) {
    constexpr size_t MIN_FILTER_SLOTS_PER_ROW = 2;
    constexpr size_t MAX_PATCH_PASS_TRIANGLE_COUNT = 20'000; // that pass has no filter, so it is slower
    const SceneAsset *asset = builder->context->asset;
    Error *error = builder->context->error;
    ColumnTable *corners = &builder->corners[TOPOLOGY_TRIANGLES];
    bool has_varying_color = corners->columns[COLUMN_U] || mesh_builder_has_colors(builder);
    if (!has_varying_color && asset->material_count == 1) // both sides look the same
        return true;
    bool matches_patches =
        asset->material_count > 1 && corners->row_count / 3 <= MAX_PATCH_PASS_TRIANGLE_COUNT;
    size_t vertex_count = builder->vertices.attributes.row_count;
    size_t slot_count = (size_t)1 << g_bit_storage(MIN_FILTER_SLOTS_PER_ROW * corners->row_count + 4);
    FaceMatcher matcher = {.builder = builder,
                           .corners = corners,
                           .vertex_hashes = array_create(vertex_count, sizeof(uint64_t), error),
                           .filter = array_create_zeroed(slot_count / 4, 1, error),
                           .filter_mask = slot_count - 1,
                           .single_sided_materials =
                               array_create_zeroed(asset->material_count, sizeof(uint32_t), error)};
    bool ok = matcher.vertex_hashes && matcher.filter && matcher.single_sided_materials;
    for (size_t i = 0; ok && i < vertex_count; i++)
        matcher.vertex_hashes[i] = hash_position(builder->vertices.positions[i]);
    ok = ok && find_candidates(&matcher) && match_candidates(&matcher, has_varying_color) &&
         (!matches_patches || (find_patch_candidates(&matcher) && match_candidates(&matcher, false)));
    free(matcher.vertex_hashes);
    free(matcher.filter);
    free(matcher.candidates);
    free(matcher.outlines);
    free(matcher.single_sided_materials);
    return ok;
}
