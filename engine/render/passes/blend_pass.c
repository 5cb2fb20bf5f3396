#include "render/passes/blend_pass.h"

#include "render/draw_recorder.h"

bool blend_pass_record(const PassContext *context, RangeSpan ranges, Error *error) {
    DrawRecorder recorder = {.context = context, .label = "blend"};
    for (DrawCommand command; draw_list_pop_command(context->draw_list, &ranges, &command);) {
        SurfaceState state = {.variant = get_material_variant(context, command.instance),
                              .is_wireframe = context->view->shading_mode == SHADING_MODE_WIREFRAME,
                              .depth_mode = DEPTH_TEST,
                              .blend_mode = BLEND_PREMULTIPLIED_ALPHA};
        if (!draw_recorder_draw(&recorder, &command, state, error))
            return false;
    }
    draw_recorder_end(&recorder);
    return true;
}
