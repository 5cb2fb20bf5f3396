#include "culling/instance_table.h"

#include "base/array.h"
#include "culling/sort_entry.h"

#include <tripod/framing.h>
#include <tripod/helpers.h>

static bool assign_rows(InstanceTable *table, Error *error) {
    const SceneState *scene = table->scene;
    SortEntry *entries = array_create(table->row_count, sizeof *entries, error);
    if (!entries)
        return false;
    table->first_blended_row = 0;
    table->sort_version = scene->version;
    for (uint32_t i = 0; i < table->row_count; i++) {
        const MeshInstance *instance = &scene->instances[i];
        bool is_blended = scene->materials[instance->material].alpha_mode == ALPHA_BLEND;
        bool is_mirrored = affine_compute_determinant(&instance->transform) < 0;
        double batch_key = (double)instance->material * scene_state_get_mesh_count(scene) + instance->mesh +
                           is_mirrored / 2.0;
        entries[i] = (SortEntry){is_blended ? INFINITY : batch_key, i};
        table->first_blended_row += !is_blended;
    }
    sort_entries(entries, table->row_count);
    for (uint32_t row = 0; row < table->row_count; row++) {
        const MeshInstance *instance = &scene->instances[entries[row].index];
        table->infos[row] = (InstanceInfo){
            .instance = entries[row].index, .mesh = instance->mesh, .material = instance->material};
    }
    free(entries);
    return true;
}

bool instance_table_init(InstanceTable *table, const SceneState *scene, Error *error) {
    *table = (InstanceTable){
        .scene = scene,
        .origin = tripod_vec3_mix(scene->min, scene->max, 0.5),
        .unit = tripod_scene_radius(&(tripod_scene){.min = scene->min, .max = scene->max}),
        .row_count = scene->instance_count,
    };
    return array_resize(&table->records, table->row_count, sizeof *table->records, error) &&
           array_resize(&table->infos, table->row_count, sizeof *table->infos, error) &&
           assign_rows(table, error) && instance_table_update(table, error);
}

void instance_table_deinit(InstanceTable *table) {
    free(table->records);
    free(table->infos);
    *table = (InstanceTable){};
}

void instance_table_split_point(const InstanceTable *table, tripod_vec3 point, Vec4 *high, Vec4 *low) {
    tripod_vec3 exact = tripod_vec3_scale(tripod_vec3_sub(point, table->origin), 1 / table->unit);
    *high = (Vec4){exact.x, exact.y, exact.z, 0};
    *low = (Vec4){exact.x - high->x, exact.y - high->y, exact.z - high->z, 0};
}

// No eigenvalue of the Gram matrix exceeds its largest absolute row sum. Without shear, the bound is exact.
static double compute_max_scale(const tripod_vec3 columns[3]) {
    double max_sum = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++)
            sum += fabs(tripod_vec3_dot(columns[i], columns[j]));
        max_sum = fmax(max_sum, sum);
    }
    return sqrt(max_sum);
}

static void update_row(InstanceTable *table, uint32_t row) {
    InstanceInfo *info = &table->infos[row];
    InstanceRecord *record = &table->records[row];
    const MeshInstance *instance = &table->scene->instances[info->instance];
    const double (*rows)[4] = instance->transform.rows;
    tripod_vec3 columns[3];
    for (int i = 0; i < 3; i++)
        columns[i] = tripod_vec3_scale((tripod_vec3){rows[0][i], rows[1][i], rows[2][i]}, 1 / table->unit);
    double max_scale = compute_max_scale(columns);
    double determinant = tripod_vec3_dot(columns[0], tripod_vec3_cross(columns[1], columns[2]));
    info->max_scale = max_scale;
    info->inverse_factor = max_scale * max_scale / fabs(determinant);
    info->is_visible = instance->visible && max_scale > 0; // animations hide parts by scaling them to 0
    info->is_mirrored = determinant < 0;

    Vec4 high, low;
    instance_table_split_point(table, affine_get_translation(&instance->transform), &high, &low);
    const float highs[] = {high.x, high.y, high.z}, lows[] = {low.x, low.y, low.z};
    for (int i = 0; i < 3; i++) {
        // The cofactor matrix transforms normals, and unlike the inverse it exists for a flattened instance.
        tripod_vec3 cofactor =
            tripod_vec3_scale(tripod_vec3_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]),
                              copysign(1 / (max_scale * max_scale), determinant));
        record->linear[i] = (Vec4){columns[i].x, columns[i].y, columns[i].z, highs[i]};
        record->normal_matrix[i] = (Vec4){cofactor.x, cofactor.y, cofactor.z, lows[i]};
    }
}

static bool has_material_changed(const InstanceTable *table) {
    for (const InstanceInfo *info = table->infos; info < table->infos + table->row_count; info++)
        if (info->material != table->scene->instances[info->instance].material)
            return true;
    return false;
}

bool instance_table_update(InstanceTable *table, Error *error) {
    const SceneState *scene = table->scene;
    if (!scene || table->version == scene->version)
        return true;
    if (scene->asset->variant_count > 0 && has_material_changed(table) && !assign_rows(table, error))
        return false;
    table->primitive_count = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        if (instance_table_has_row_changed(table, row, table->version))
            update_row(table, row);
        const Mesh *mesh = scene_state_get_mesh_at(scene, table->infos[row].mesh);
        if (table->infos[row].is_visible && mesh->topology != TOPOLOGY_LINES)
            table->primitive_count += mesh_get_primitive_count(mesh);
    }
    table->version = scene->version;
    return true;
}
