#include "render/passes/edge_pass.h"

#include "render/draw_recorder.h"

bool edge_pass_record(const PassContext *context, RangeSpan ranges, Error *error) {
    DrawRecorder recorder = {.context = context, .label = "edges"};
    SurfaceState state = {
        .variant = IS_EDGES | HAS_NORMALS, .is_wireframe = true, .depth_mode = DEPTH_TEST_AND_WRITE};
    for (DrawCommand command; draw_list_pop_command(context->draw_list, &ranges, &command);) {
        // A blended instance's later phases cover the same triangles as its opaque fragments.
        bool has_edges = command.instance->geometry->topology == TOPOLOGY_TRIANGLES &&
                         command.instance->phase != DRAW_PHASE_OPAQUE_FRAGMENTS;
        if (has_edges && !draw_recorder_draw(&recorder, &command, state, error))
            return false;
    }
    draw_recorder_end(&recorder);
    return true;
}
