#include "crash_handler.h"

#include "library.h"
#include "protocol.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

static LibraryPath library_path;
static pid_t helper_pid;

static _Unwind_Reason_Code collect_frame(struct _Unwind_Context *context, void *argument) {
    Backtrace *backtrace = argument;
    int is_faulting_instruction = 0;
    uintptr_t address = _Unwind_GetIPInfo(context, &is_faulting_instruction);
    if (!is_faulting_instruction)
        address--; // a return address can belong to the line after the call

    struct dl_find_object object;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers
    if (_dl_find_object((void *)address, &object) == 0 &&
        strcmp(object.dlfo_link_map->l_name, library_path.text) == 0)
        backtrace->addresses[backtrace->frame_count++] = address - object.dlfo_link_map->l_addr;
    return backtrace->frame_count < BACKTRACE_MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Unlike backtrace(), _Unwind_Backtrace does not allocate, so it works with a corrupt heap.
static void handle_fatal_signal(int signal_number) {
    static Message message;
    if (getpid() == helper_pid) { // a child that the plugin forked inherits this handler
        _Unwind_Backtrace(collect_frame, &message.backtrace);
        (void)message_send(HELPER_SOCKET_FD, &message, MESSAGE_BACKTRACE, (uint32_t)signal_number,
                           sizeof(Backtrace));
    }
    raise(signal_number);
}

bool crash_handler_install() {
    static const int signal_numbers[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    static char signal_stack[128 * 1024]; // the handler must also run after a stack overflow
    library_path = library_get_path(HELPER_LIBRARY_FD);
    helper_pid = getpid();
    if (sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, nullptr) != 0)
        return false;
    const struct sigaction action = {.sa_handler = handle_fatal_signal,
                                     .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < sizeof signal_numbers / sizeof *signal_numbers; i++)
        if (sigaction(signal_numbers[i], &action, nullptr) != 0)
            return false;
    return true;
}
