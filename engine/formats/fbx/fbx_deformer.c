#include "formats/fbx/fbx_deformer.h"

#include "base/array.h"
#include "formats/common/animation_builder.h"
#include "math/position_hash.h"
#include "scene/scene_builder.h"

// assimp gives each corner its own vertex. Those that deform alike share a deformer vertex, so that they can
// be welded.
typedef struct DeformerSource {
    const struct aiMesh *mesh;
    JointInfluence *influences; // `influence_count` for each vertex of the mesh
    uint32_t influence_count;
    uint32_t *unique_vertices; // the first vertex of the mesh for each deformer vertex
    uint32_t unique_count;
} DeformerSource;

static bool read_influences(DeformerSource *source, Error *error) {
    const struct aiMesh *mesh = source->mesh;
    if (mesh->mNumBones == 0)
        return true;
    g_autofree uint32_t *counts = array_create_zeroed(mesh->mNumVertices, sizeof *counts, error);
    if (!counts)
        return false;
    source->influence_count = 1;
    for (unsigned joint = 0; joint < mesh->mNumBones; joint++) {
        for (unsigned i = 0; i < mesh->mBones[joint]->mNumWeights; i++) {
            unsigned vertex = mesh->mBones[joint]->mWeights[i].mVertexId;
            if (vertex >= mesh->mNumVertices)
                return FAIL(error, "joint %u: vertex %u is out of range: the mesh has %u", joint, vertex,
                            mesh->mNumVertices);
            counts[vertex]++;
            source->influence_count = MAX(source->influence_count, counts[vertex]);
        }
    }
    size_t stride = source->influence_count;
    source->influences = array_create_zeroed(mesh->mNumVertices * stride, sizeof(JointInfluence), error);
    if (!source->influences)
        return false;
    for (unsigned joint = 0; joint < mesh->mNumBones; joint++) {
        for (unsigned i = 0; i < mesh->mBones[joint]->mNumWeights; i++) {
            struct aiVertexWeight weight = mesh->mBones[joint]->mWeights[i];
            source->influences[weight.mVertexId * stride + --counts[weight.mVertexId]] =
                (JointInfluence){joint, weight.mWeight};
        }
    }
    for (size_t vertex = 0; vertex < mesh->mNumVertices; vertex++)
        normalize_influences(source->influences + vertex * stride, source->influence_count, mesh->mNumBones);
    return true;
}

// The displacement of a position or a normal. It is 0 where the shape has none.
static vec3s get_delta(const struct aiMesh *mesh, unsigned target, uint32_t vertex, bool is_normal) {
    const struct aiAnimMesh *shape = mesh->mAnimMeshes[target];
    const struct aiVector3D *from = is_normal ? mesh->mNormals : mesh->mVertices;
    const struct aiVector3D *to = is_normal ? shape->mNormals : shape->mVertices;
    if (!from || !to || vertex >= shape->mNumVertices)
        return (vec3s){};
    vec3s delta = {
        {to[vertex].x - from[vertex].x, to[vertex].y - from[vertex].y, to[vertex].z - from[vertex].z}};
    return position_is_finite(delta) ? delta : (vec3s){};
}

static bool are_equal(vec3s a, vec3s b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static vec3s get_position(const struct aiMesh *mesh, uint32_t vertex) {
    return (vec3s){{mesh->mVertices[vertex].x, mesh->mVertices[vertex].y, mesh->mVertices[vertex].z}};
}

static bool deform_alike(const DeformerSource *source, uint32_t a, uint32_t b) {
    const struct aiMesh *mesh = source->mesh;
    size_t count = source->influence_count;
    bool is_alike = are_equal(get_position(mesh, a), get_position(mesh, b));
    for (size_t i = 0; is_alike && i < count; i++) {
        JointInfluence first = source->influences[a * count + i], second = source->influences[b * count + i];
        is_alike = first.joint == second.joint && first.weight == second.weight;
    }
    for (unsigned target = 0; is_alike && target < mesh->mNumAnimMeshes; target++)
        is_alike = are_equal(get_delta(mesh, target, a, false), get_delta(mesh, target, b, false)) &&
                   are_equal(get_delta(mesh, target, a, true), get_delta(mesh, target, b, true));
    return is_alike;
}

// A hash table with linear probing. A vertex whose probe is too long stays unmerged, which bounds the time.
static bool merge_vertices(DeformerSource *source, uint32_t *remap, Error *error) {
    constexpr size_t MAX_PROBE_COUNT = 64;
    uint32_t vertex_count = source->mesh->mNumVertices;
    size_t mask = ((size_t)2 << g_bit_storage(vertex_count)) - 1;
    g_autofree uint32_t *slots = array_create_zeroed(mask + 1, sizeof *slots, error); // a vertex plus one
    source->unique_vertices = array_create(vertex_count, sizeof(uint32_t), error);
    if (!slots || !source->unique_vertices)
        return false;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        size_t hash = position_hash(get_position(source->mesh, vertex));
        uint32_t *slot = nullptr, match = NO_INDEX;
        for (size_t i = 0; i < MAX_PROBE_COUNT && match == NO_INDEX && (!slot || *slot); i++) {
            slot = &slots[(hash + i) & mask];
            match = *slot && deform_alike(source, *slot - 1, vertex) ? remap[*slot - 1] : NO_INDEX;
        }
        remap[vertex] = match != NO_INDEX ? match : source->unique_count;
        if (match == NO_INDEX) {
            *slot = vertex + 1;
            source->unique_vertices[source->unique_count++] = vertex;
        }
    }
    return true;
}

static bool append_deltas(LoadContext *context, const DeformerSource *source, bool is_normal,
                          uint32_t *first) {
    *first = context->asset->morph_delta_count;
    for (unsigned target = 0; target < source->mesh->mNumAnimMeshes; target++) {
        vec3s *deltas = scene_asset_extend_array(context->asset, SCENE_ARRAY_MORPH_DELTAS,
                                                 source->unique_count, context->error);
        if (!deltas)
            return false;
        for (uint32_t i = 0; i < source->unique_count; i++)
            deltas[i] = get_delta(source->mesh, target, source->unique_vertices[i], is_normal);
    }
    return true;
}

static bool append_deformer(LoadContext *context, const DeformerSource *source) {
    const struct aiMesh *mesh = source->mesh;
    size_t count = source->influence_count;
    Deformer deformer = {.vertex_count = source->unique_count,
                         .influences_per_vertex = source->influence_count,
                         .first_influence = context->asset->influence_count,
                         .joint_count = mesh->mNumBones ? mesh->mNumBones + 1 : 0,
                         .morph_target_count = mesh->mNumAnimMeshes,
                         .first_normal_delta = NO_INDEX,
                         .recomputes_normals = mesh->mNumAnimMeshes > 0 && !mesh->mNormals};
    for (uint32_t i = 0; count > 0 && i < source->unique_count; i++)
        if (!scene_asset_append(context->asset, SCENE_ARRAY_INFLUENCES,
                                source->influences + source->unique_vertices[i] * count, count,
                                context->error))
            return false;
    return append_deltas(context, source, false, &deformer.first_position_delta) &&
           (!mesh->mNormals || append_deltas(context, source, true, &deformer.first_normal_delta)) &&
           scene_asset_append(context->asset, SCENE_ARRAY_DEFORMERS, &deformer, 1, context->error);
}

uint32_t *fbx_add_deformer(LoadContext *context, const struct aiMesh *mesh) {
    DeformerSource source = {.mesh = mesh};
    g_autofree uint32_t *remap = array_create(mesh->mNumVertices, sizeof *remap, context->error);
    bool ok = remap && read_influences(&source, context->error) &&
              merge_vertices(&source, remap, context->error) && append_deformer(context, &source);
    free(source.influences);
    free(source.unique_vertices);
    return ok ? g_steal_pointer(&remap) : nullptr;
}
