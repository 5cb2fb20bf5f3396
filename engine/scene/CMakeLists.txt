tripod_module(scene
    SOURCES
        albedo.c
        bounds.c
        cube.c
        fit.c
        mesh.c
        normals.c
        scene_asset.c
        scene_builder.c
        scene_state.c
        statistics.c
        winding.c
    PUBLIC tripod_image)
