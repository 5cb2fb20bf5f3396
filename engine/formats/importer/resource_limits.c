#include "formats/importer/resource_limits.h"

#include <glib.h>
#include <sys/resource.h>
#include <unistd.h>

static constexpr rlim_t BASE_CPU_SECONDS = 10;
static constexpr rlim_t MEMORY_BYTES_PER_CPU_SECOND = 50 << 20;

// setrlimit cannot fail, since the soft limit is clamped to the hard one.
static void set_soft_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0) {
        limit.rlim_cur = MIN(value, limit.rlim_max);
        setrlimit(resource, &limit);
    }
}

static void raise_soft_limit(int resource, rlim_t increment) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        set_soft_limit(resource, limit.rlim_cur + increment);
}

void resource_limits_init() {
    set_soft_limit(RLIMIT_CORE, 0);
    set_soft_limit(RLIMIT_CPU, BASE_CPU_SECONDS);
    // The limit is relative to the existing mappings, which are terabytes under a sanitizer.
    g_autofree char *page_counts = nullptr;
    if (g_file_get_contents("/proc/self/statm", &page_counts, nullptr, nullptr))
        set_soft_limit(RLIMIT_DATA, g_ascii_strtoull(page_counts, nullptr, 10) * (rlim_t)getpagesize() +
                                        BASE_MEMORY_BYTES);
}

void resource_limits_raise(uint64_t byte_count) {
    static GMutex mutex;
    g_mutex_lock(&mutex);
    raise_soft_limit(RLIMIT_DATA, byte_count);
    raise_soft_limit(RLIMIT_CPU, byte_count / MEMORY_BYTES_PER_CPU_SECOND);
    g_mutex_unlock(&mutex);
}
