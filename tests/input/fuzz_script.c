// Any script that parses must play to its end, and must round-trip through formatting.
#include "input/playback.h"

#include <glib.h>
#include <stdlib.h>

// NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static GString *format_script(const Script *script) {
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < script->event_count; i++) {
        g_autofree char *line = script_format_event(&script->events[i]);
        g_string_append(text, line);
    }
    return text;
}

static void play_script(const Script *script) {
    Playback playback = playback_start(script, 20 / (1 + script_get_duration(script)));
    double previous_frame_time = -1;
    for (Event event; playback_next(&playback, &event);) {
        if (event.kind != EVENT_FRAME)
            continue;
        if (!(event.time > previous_frame_time))
            abort();
        previous_frame_time = event.time;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Error error;
    Script *script = script_parse("fuzz", (const char *)bytes, size, &error);
    if (!script)
        return 0;
    play_script(script);
    g_autoptr(GString) text = format_script(script);
    Script *reparsed = script_parse("reparsed", text->str, text->len, &error);
    if (!reparsed)
        abort();
    g_autoptr(GString) reparsed_text = format_script(reparsed);
    if (!g_string_equal(text, reparsed_text))
        abort();
    script_destroy(reparsed);
    script_destroy(script);
    return 0;
}
