// Watertight ray-triangle intersection (Woop, Benthin and Wald, 2013). The ray is transformed into the mesh's
// space, so one BVH serves all instances of a mesh.
#pragma once

#include "raycast/closest_hit.h"

// Replaces `closest` with any closer hit, but does not set its normal.
void intersect_triangle_instance(const InstanceTarget *target, bool double_sided, const Ray *ray,
                                 RayHit *closest);

// The unit geometric normal in world space, facing against `direction`.
tripod_vec3 compute_triangle_hit_normal(const Mesh *mesh, const Affine3d *transform, uint32_t triangle,
                                        tripod_vec3 direction);
