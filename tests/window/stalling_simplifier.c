// An LOD build that never ends: meshoptimizer's simplifier creates the file "stalled" and blocks for ever.
#include <fcntl.h>
#include <unistd.h>

// It never returns, so it needs neither the parameters nor the result of the real function.
// NOLINTNEXTLINE(misc-use-internal-linkage): it interposes the function of a shared library
[[noreturn]] void meshopt_simplify();

void meshopt_simplify() {
    close(creat("stalled", 0666));
    while (true)
        pause();
}
