// Limits on the importer process's memory and CPU time, which stop a runaway library. They increase with the
// work that the file legitimately requires.
#pragma once

#include <stdint.h>

constexpr uint64_t BASE_MEMORY_BYTES = 256 << 20;
constexpr uint64_t MEMORY_BYTES_PER_FILE_BYTE = 200; // zipped XML and Draco expand the most

void resource_limits_init();

// Raises the memory limit by `byte_count`, and the CPU time limit in proportion. Thread-safe.
void resource_limits_raise(uint64_t byte_count);
