// Redirects /dev/input to ./input, so that GLFW's own joystick code runs on mock devices. Each FIFO there
// named eventN is a pad with 8 buttons, 2 axes and the GUID 03000000341200007856000001000000, and carries its
// input_event records.
#undef _FORTIFY_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

// The parameter names in glibc's declarations are reserved identifiers.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

static const char *redirect_path(const char *path) {
    return strncmp(path, "/dev/input", strlen("/dev/input")) == 0 ? path + strlen("/dev/") : path;
}

int inotify_add_watch(int descriptor, const char *path, uint32_t mask) {
    return (int)syscall(SYS_inotify_add_watch, descriptor, redirect_path(path), mask);
}

DIR *opendir(const char *path) {
    int descriptor = openat(AT_FDCWD, redirect_path(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return descriptor < 0 ? nullptr : fdopendir(descriptor);
}

int open(const char *path, int flags, ...) {
    va_list arguments;
    va_start(arguments, flags);
    // NOLINTBEGIN(clang-analyzer-security.VAList): the analyser misses the va_start above
    mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    // NOLINTEND(clang-analyzer-security.VAList)
    const char *redirected = redirect_path(path);
    // With a writer, an empty FIFO gives EAGAIN as a device does, and not the end of the file.
    return openat(AT_FDCWD, redirected, redirected == path ? flags : flags | O_RDWR, mode);
}

int ioctl(int descriptor, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    uint8_t *result = va_arg(arguments, void *);
    va_end(arguments);
    if (_IOC_TYPE(request) != 'E')
        return (int)syscall(SYS_ioctl, descriptor, request, result);

    size_t size = _IOC_SIZE(request);
    memset(result, 0, size);
    if (request == EVIOCGBIT(0, size))
        result[0] = 1 << EV_KEY | 1 << EV_ABS;
    else if (request == EVIOCGBIT(EV_KEY, size))
        result[BTN_GAMEPAD / 8] = 0xFF;
    else if (request == EVIOCGBIT(EV_ABS, size))
        result[0] = 1 << ABS_X | 1 << ABS_Y;
    else if (request == EVIOCGID)
        memcpy(result, &(struct input_id){BUS_USB, 0x1234, 0x5678, 1}, size);
    else if (request == EVIOCGNAME(size))
        memcpy(result, "Mock Pad", sizeof "Mock Pad");
    else if (request == EVIOCGABS(ABS_X) || request == EVIOCGABS(ABS_Y))
        memcpy(result, &(struct input_absinfo){.minimum = -100, .maximum = 100}, size);
    return 0;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
