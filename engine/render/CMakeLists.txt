include(${PROJECT_SOURCE_DIR}/cmake/Shaderc.cmake)

tripod_module(render
    SOURCES
        draw_recorder.c
        frame_log.c
        frame_ring.c
        image_readback.c
        passes/blend_pass.c
        passes/clear_pass.c
        passes/copy_pass.c
        passes/edge_pass.c
        passes/grid_pass.c
        passes/opaque_pass.c
        passes/overlay_pass.c
        progressive_render.c
        render_device.c
        render_target.c
        render_view.c
        renderer.c
        resources/device_resources.c
        resources/geometry_pool.c
        resources/gpu_scene.c
        resources/instance_buffer.c
        resources/material_table.c
        resources/pipelines.c
        resources/shader_compiler.c
        resources/texture_table.c
        view_recorder.c
    PUBLIC tripod_culling tripod_gpu tripod_scene
    PRIVATE tripod_rig tripod_shaders shaderc_libraries)

# A separate target without a compiler launcher, because ccache misses changes to the files of an #embed.
add_library(tripod_embedded_shaders OBJECT resources/shaders.c)
set_target_properties(tripod_embedded_shaders PROPERTIES C_COMPILER_LAUNCHER "")
target_include_directories(tripod_embedded_shaders PRIVATE $<TARGET_PROPERTY:tripod_render,INCLUDE_DIRECTORIES>)
target_link_libraries(tripod_embedded_shaders PRIVATE tripod_spirv)
target_link_libraries(tripod_render PRIVATE tripod_embedded_shaders)
