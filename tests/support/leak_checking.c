// Linked into sanitized programs that use Vulkan, so that LeakSanitizer reports only tripod's leaks.

// NOLINTBEGIN(misc-use-internal-linkage): the dynamic linker and LeakSanitizer find these by name

// Keeps drivers and layers loaded. Otherwise the memory that their static variables refer to is unreachable.
int dlclose(void *library);
int dlclose([[maybe_unused]] void *library) {
    return 0;
}

// Version 1.3.239 of the validation layer leaks its state for each swapchain's images.
// The layer still reports the Vulkan objects that tripod does not destroy.
const char *get_leak_suppressions() __asm__("__lsan_default_suppressions");
const char *get_leak_suppressions() {
    return "leak:libVkLayer_khronos_validation";
}

const char *get_leak_options() __asm__("__lsan_default_options");
const char *get_leak_options() {
    return "print_suppressions=0";
}

// NOLINTEND(misc-use-internal-linkage)
