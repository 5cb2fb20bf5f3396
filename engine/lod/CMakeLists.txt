find_package(meshoptimizer REQUIRED)

tripod_module(lod
    SOURCES
        closest_point.c
        cluster_bounds.c
        duplicate_triangles.c
        hierarchy.c
        lod_build_task.c
        lod_mesh.c
        partition.c
        patch.c
        simplify.c
    PUBLIC tripod_scene
    PRIVATE meshoptimizer::meshoptimizer)
