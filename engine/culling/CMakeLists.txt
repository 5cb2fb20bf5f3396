tripod_module(culling
    SOURCES
        camera.c
        draw_list.c
        draw_list_builder.c
        frustum_culler.c
        instance_table.c
        occlusion_buffer.c
        raster.c
        raster_large.c
        raster_points.c
        software_culler.c
    PUBLIC tripod_lod tripod_scene tripod_shaders
    PRIVATE tripod_rig)

# Lets the compiler vectorise comparisons; no result changes.
set_source_files_properties(raster.c raster_large.c PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
