#include "plugin.h"

#include "helper_process.h"
#include "library.h"
#include "monotonic_clock.h"

#include "rig/descriptor.h"

#include <stdlib.h>
#include <string.h>

struct Plugin {
    tripod_controller proxy; // the first member, so that `init` can cast it to the Plugin
    DescriptorStorage descriptor_storage;
    HelperOptions helper_options; // owns `program` and `library_fd`
    Library library;              // open only with `in_process`
    PluginTimes times;
};

typedef struct ProxyState {
    Plugin *plugin;
    HelperProcess helper;
} ProxyState;

static bool proxy_init(void *state, const tripod_controller *controller, const tripod_host *host) {
    ProxyState *proxy = state;
    HelperProcess *helper = &proxy->helper;
    proxy->plugin = (Plugin *)controller;
    if (helper_process_start(helper, &proxy->plugin->helper_options)) {
        helper->message.call.host = *host;
        if (helper_process_call(helper, MESSAGE_INIT, 0, sizeof *host, host) && helper->message.value)
            return true;
    }
    if (helper->fault.text[0])
        host->log(host, helper->fault.text);
    helper_process_stop(helper);
    return false;
}

static void proxy_release(void *state) {
    HelperProcess *helper = &((ProxyState *)state)->helper;
    if (helper_process_call(helper, MESSAGE_RELEASE, 0, 0, nullptr)) // a failure has stopped it already
        helper_process_stop(helper);
}

static uint32_t proxy_step(void *state, tripod_step *step) {
    ProxyState *proxy = state;
    HelperProcess *helper = &proxy->helper;
    StepPayload *call = &helper->message.call;
    size_t parameters_size = 0;
    for (const tripod_parameter *parameter = proxy->plugin->proxy.parameters; parameter->key; parameter++)
        parameters_size += sizeof(double);

    double start_time = get_monotonic_seconds();
    helper->request_seconds = 0;
    call->host = *step->host;
    call->step = *step;
    memcpy(call->parameters, step->parameters, parameters_size);
    if (!helper_process_call(helper, MESSAGE_STEP, 0, sizeof *call, step->host)) {
        step->host->log(step->host, helper->fault.text);
        return TRIPOD_FAILED;
    }
    step->pose = call->step.pose;
    step->pivot = call->step.pivot;
    step->turn = call->step.turn;
    memcpy(step->parameters, call->parameters, parameters_size);

    double controller_seconds = call->step_seconds + helper->request_seconds;
    proxy->plugin->times.controller += controller_seconds;
    proxy->plugin->times.isolation += get_monotonic_seconds() - start_time - controller_seconds;
    return helper->message.value;
}

static uint32_t proxy_save(void *state, void *bytes) {
    HelperProcess *helper = &((ProxyState *)state)->helper;
    if (!helper_process_call(helper, MESSAGE_SAVE, 0, 0, nullptr) ||
        helper->message.value > TRIPOD_MAX_HANDOVER)
        return 0;
    memcpy(bytes, helper->message.bytes, helper->message.value);
    return helper->message.value;
}

static void proxy_restore(void *state, const void *bytes, uint32_t size) {
    HelperProcess *helper = &((ProxyState *)state)->helper;
    memcpy(helper->message.bytes, bytes, size);
    (void)helper_process_call(helper, MESSAGE_RESTORE, size, size,
                              nullptr); // the next step reports a failure
}

static const void *proxy_get_extension(const char *name) {
    static const tripod_handover handover = {proxy_save, proxy_restore};
    return strcmp(name, TRIPOD_HANDOVER) == 0 ? &handover : nullptr;
}

// Reads the descriptor through a temporary helper process.
[[nodiscard]] static bool init_proxy(Plugin *plugin, CancelCallback cancel, ErrorText *error) {
    HelperOptions options = plugin->helper_options;
    options.cancel = cancel;
    HelperProcess helper;
    if (!helper_process_start(&helper, &options)) {
        *error = helper.fault;
        return false;
    }
    helper_process_stop(&helper);

    descriptor_deserialize(&helper.message.descriptor, &plugin->descriptor_storage, &plugin->proxy);
    plugin->proxy.state_size = sizeof(ProxyState);
    plugin->proxy.step = proxy_step;
    plugin->proxy.init = proxy_init;
    plugin->proxy.release = proxy_release;
    plugin->proxy.extension = proxy_get_extension;
    return tripod_controller_valid(&plugin->proxy, error);
}

[[nodiscard]] static bool init_plugin(Plugin *plugin, const PluginDesc *desc, ErrorText *error) {
    int library_fd = library_copy_file(desc->path, error);
    plugin->helper_options =
        (HelperOptions){strdup(desc->helper_path), library_fd, desc->stops_slow_steps, desc->cancel_call};
    if (library_fd < 0)
        return false;
    if (!plugin->helper_options.program)
        return FAIL_WITH_TEXT(error, "out of memory");
    return init_proxy(plugin, desc->cancel_load, error) &&
           (!desc->in_process || library_open(&plugin->library, library_fd, error));
}

Plugin *plugin_load(const PluginDesc *desc, ErrorText *error) {
    Plugin *plugin = calloc(1, sizeof *plugin);
    if (plugin ? init_plugin(plugin, desc, error) : FAIL_WITH_TEXT(error, "out of memory"))
        return plugin;
    plugin_unload(plugin);
    return nullptr;
}

void plugin_unload(Plugin *plugin) {
    if (!plugin)
        return;
    if (plugin->helper_options.library_fd >= 0)
        library_close(&plugin->library, plugin->helper_options.library_fd);
    free((char *)plugin->helper_options.program);
    free(plugin);
}

const tripod_controller *plugin_get_controller(const Plugin *plugin) {
    return plugin->library.controller ? plugin->library.controller : &plugin->proxy;
}

PluginTimes plugin_get_times(const Plugin *plugin) {
    return plugin->times;
}
