#include "library.h"

#include "rig/descriptor.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static constexpr off_t MAX_LIBRARY_SIZE = 1 << 30;

// Linkers put the section header table at the end of the file, and may write the ELF header last.
[[nodiscard]] static bool validate_elf_size(int fd, off_t size, ErrorText *error) {
    ElfW(Ehdr) header;
    ssize_t header_size = pread(fd, &header, sizeof header, 0);
    if (header_size < SELFMAG || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return FAIL_WITH_TEXT(error, "no ELF header: the file is not a shared library, or is partially "
                                     "written; a plugin is a .so, .c or .cpp file");
    if (header_size < (ssize_t)sizeof header ||
        header.e_shoff + (size_t)header.e_shnum * header.e_shentsize > (size_t)size)
        return FAIL_WITH_TEXT(error, "the ELF file is truncated at %jd bytes; rebuild it", (intmax_t)size);
    return true;
}

[[nodiscard]] static bool copy_contents(int source_fd, int destination_fd, ErrorText *error) {
    struct stat status;
    if (fstat(source_fd, &status) != 0 || !S_ISREG(status.st_mode))
        return FAIL_WITH_TEXT(error, "not a file; a plugin is a .so, .c or .cpp file");
    if (status.st_size > MAX_LIBRARY_SIZE)
        return FAIL_WITH_TEXT(error, "the file has %jd bytes; the maximum is 1 GiB",
                              (intmax_t)status.st_size);
    off_t copied_size = 0;
    for (ssize_t chunk_size = 1; chunk_size != 0 && copied_size < status.st_size;) {
        chunk_size =
            sendfile(destination_fd, source_fd, &copied_size, (size_t)(status.st_size - copied_size));
        if (chunk_size < 0 && errno != EINTR)
            return FAIL_WITH_TEXT(error, "%s", strerror(errno));
    }
    return validate_elf_size(destination_fd, copied_size, error);
}

int library_copy_file(const char *path, ErrorText *error) {
    int source_fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // opening a FIFO would block
    int library_fd = source_fd < 0 ? -1 : memfd_create("tripod-plugin", MFD_CLOEXEC);
    if (library_fd < 0) {
        error_text_set(error, "%s", strerror(errno));
    } else if (!copy_contents(source_fd, library_fd, error)) {
        close(library_fd);
        library_fd = -1;
    }
    if (source_fd >= 0)
        close(source_fd);
    return library_fd;
}

// A debugger that loads the symbols would resolve /proc/self to its own process.
LibraryPath library_get_path(int library_fd) {
    LibraryPath path;
    snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", getpid(), library_fd);
    return path;
}

bool library_open(Library *library, int library_fd, ErrorText *error) {
    LibraryPath path = library_get_path(library_fd);
    library->handle = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
    if (!library->handle) {
        const char *message = dlerror();
        size_t path_length = strlen(path.text);
        return FAIL_WITH_TEXT(
            error, "%s",
            strncmp(message, path.text, path_length) == 0 ? message + path_length + strlen(": ") : message);
    }
    library->controller = dlsym(library->handle, "tripod_plugin");
    if (!library->controller)
        return FAIL_WITH_TEXT(
            error, "undefined symbol: a plugin must define `const tripod_controller tripod_plugin`");
    return tripod_controller_valid(library->controller, error);
}

void library_close(Library *library, int library_fd) {
    if (library->handle) {
        dlclose(library->handle);
        // A library that cannot be unloaded keeps its descriptor, so that no later copy reuses its path.
        if (dlopen(library_get_path(library_fd).text, RTLD_NOW | RTLD_NOLOAD))
            return;
    }
    close(library_fd);
}
