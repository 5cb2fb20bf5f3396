#include "base/array.h"

#include <glib.h>

// No huge pages are requested: in a virtual machine that returns free memory to its host, they cost several
// times more than the page faults that they save.
static void *check_allocation(void *block, size_t count, size_t element_size, Error *error) {
    if (!block)
        error_set_code(error, ERROR_OUT_OF_MEMORY, "out of memory: cannot allocate %.0f MB",
                       (double)count * (double)element_size / 1e6);
    return block;
}

void *array_create(size_t count, size_t element_size, Error *error) {
    return check_allocation(reallocarray(nullptr, MAX(count, 1), element_size), count, element_size, error);
}

void *array_create_zeroed(size_t count, size_t element_size, Error *error) {
    return check_allocation(calloc(MAX(count, 1), element_size), count, element_size, error);
}

void *array_duplicate(const void *elements, size_t count, size_t element_size, Error *error) {
    void *copy = array_create(count, element_size, error);
    return copy && count > 0 ? memcpy(copy, elements, count * element_size) : copy;
}

bool array_resize(void *address, size_t count, size_t element_size, Error *error) {
    void *elements;
    memcpy(&elements, address, sizeof elements);
    elements =
        check_allocation(reallocarray(elements, MAX(count, 1), element_size), count, element_size, error);
    if (elements)
        memcpy(address, &elements, sizeof elements);
    return elements != nullptr;
}

bool array_reserve(void *address, size_t *capacity, size_t count, size_t element_size, Error *error) {
    if (count <= *capacity)
        return true;
    size_t new_capacity = MAX(count, *capacity + *capacity / 2 + 16);
    if (!array_resize(address, new_capacity, element_size, error))
        return false;
    *capacity = new_capacity;
    return true;
}
