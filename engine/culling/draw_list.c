#include "culling/draw_list.h"

#include <stdlib.h>

void draw_list_deinit(DrawList *list) {
    free(list->instances);
    free(list->ranges);
    *list = (DrawList){};
}

// Merges the leading ranges of a non-empty span that are adjacent in one instance.
static DrawCommand pop_adjacent_ranges(const DrawList *list, RangeSpan *span) {
    const DrawRange *range = &list->ranges[span->begin];
    uint32_t instance = range->instance;
    DrawCommand command = {.instance = &list->instances[instance],
                           .instance_count = 1,
                           .first = range->first,
                           .has_consecutive_rows = true};
    for (; span->begin < span->end && range->instance == instance &&
           range->first == command.first + command.count;
         span->begin++, range++)
        command.count += range->count;
    return command;
}

// Points have push constants for each instance, so they are never instanced.
static bool is_next_instance(const DrawCommand *command, const DrawCommand *next) {
    const DrawInstance *a = command->instance, *b = next->instance;
    return b == a + command->instance_count && next->first == command->first &&
           next->count == command->count && a->geometry == b->geometry && a->material == b->material &&
           a->is_mirrored == b->is_mirrored && a->phase == b->phase &&
           a->geometry->topology != TOPOLOGY_POINTS;
}

bool draw_list_pop_command(const DrawList *list, RangeSpan *span, DrawCommand *command) {
    do {
        if (span->begin == span->end)
            return false;
        *command = pop_adjacent_ranges(list, span);
    } while (command->count == 0);
    // Comparing `first` before merging avoids a second pass over ranges that cannot repeat the command.
    while (span->begin < span->end && list->ranges[span->begin].first == command->first) {
        RangeSpan remainder = *span;
        DrawCommand next = pop_adjacent_ranges(list, &remainder);
        if (!is_next_instance(command, &next))
            break;
        command->has_consecutive_rows &=
            next.instance->row == command->instance->row + command->instance_count;
        command->instance_count++;
        *span = remainder;
    }
    return true;
}

RangeSpan draw_list_limit_span(const DrawList *list, RangeSpan span, uint64_t max_primitive_count) {
    if (max_primitive_count == UINT64_MAX)
        return span;
    size_t end = span.begin;
    // Three indices count as a primitive whatever the topology, since points and lines cost less.
    for (uint64_t index_count = 0; end < span.end && index_count / 3 < max_primitive_count; end++)
        index_count += list->ranges[end].count;
    return (RangeSpan){span.begin, end};
}

size_t draw_list_count_compacted_indices(const DrawList *list, RangeSpan span) {
    size_t count = 0;
    for (size_t i = span.begin; list->uses_compacted_indices && i < span.end; i++)
        if (list->instances[list->ranges[i].instance].uses_compacted_indices)
            count += list->ranges[i].count;
    return count;
}
