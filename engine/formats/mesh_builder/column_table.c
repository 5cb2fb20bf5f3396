#include "formats/mesh_builder/column_table.h"

#include "base/array.h"

#include <assert.h>
#include <glib.h>

void column_table_deinit(ColumnTable *table) {
    for (Column column = 0; column < COLUMN_COUNT; column++)
        free(table->columns[column]);
    *table = (ColumnTable){};
}

bool column_table_enable(ColumnTable *table, Column column, Error *error) {
    if (table->columns[column])
        return true;
    table->columns[column] = array_create(table->capacity, sizeof(uint32_t), error);
    if (table->columns[column])
        memset(table->columns[column], 0xFF, table->row_count * sizeof(uint32_t));
    return table->columns[column] != nullptr;
}

bool column_table_enable_attribute(ColumnTable *table, VertexAttribute attribute, Error *error) {
    if (attribute == VERTEX_ATTRIBUTE_POSITION)
        return true;
    uint32_t column_count = VERTEX_ATTRIBUTES[attribute].size / sizeof(uint32_t);
    assert(column_count <= COLUMNS_PER_ATTRIBUTE);
    for (uint32_t i = 0; i < column_count; i++)
        if (!column_table_enable(table, attribute_get_first_column(attribute) + i, error))
            return false;
    return true;
}

bool column_table_reserve(ColumnTable *table, size_t row_count, Error *error) {
    if (row_count <= table->capacity)
        return true;
    size_t capacity = MAX(row_count, 2 * table->capacity);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (table->columns[column] &&
            !array_resize(&table->columns[column], capacity, sizeof(uint32_t), error))
            return false;
    table->capacity = capacity;
    return true;
}

uint32_t *column_table_take(ColumnTable *table, Column column) {
    return g_steal_pointer(&table->columns[column]);
}
