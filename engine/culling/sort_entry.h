#pragma once

#include <stdint.h>
#include <stdlib.h>

typedef struct SortEntry {
    double key;
    uint32_t index;
} SortEntry;

static inline int sort_entry_compare(const void *left, const void *right) {
    const SortEntry *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : (a->index > b->index) - (a->index < b->index);
}

// Ascending by key, then by index.
static inline void sort_entries(SortEntry *entries, size_t count) {
    if (count > 1)
        qsort(entries, count, sizeof *entries, sort_entry_compare);
}
