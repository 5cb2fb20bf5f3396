tripod_module(raycast
    SOURCES
        bvh.c
        closest_hit.c
        cone_intersection.c
        point_spacing.c
        ray.c
        raycaster.c
        triangle_intersection.c
    PUBLIC tripod_scene)
