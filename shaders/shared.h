// The interface between C and GLSL. Every member is a multiple of 16 bytes, so the layouts cannot differ.
#ifndef SHADERS_SHARED_H
#define SHADERS_SHARED_H

// Increase it with any change to this file, to a binding or to a location. --shaders rejects a copy of this
// directory that has another version.
#define SHADER_INTERFACE_VERSION 2

#ifdef VULKAN // defined by the shader compiler
#define Vec4 vec4
#define STRUCT(name) struct name
#else
typedef struct Vec4 {
    float x, y, z, w;
} Vec4;
#define STRUCT(name)                                                                                         \
    typedef struct name name;                                                                                \
    struct name
#endif

// The bits of a surface pipeline's variant, specialisation constant 0.
#define HAS_NORMALS 0x1u // otherwise unlit
#define HAS_COLORS 0x2u
#define IS_GLOSSY 0x4u // reflects the environment
#define IS_EMISSIVE 0x8u
#define IS_MASKED 0x10u
#define IS_BLENDED 0x20u
#define IS_OPAQUE_PREPASS 0x40u // keeps only the opaque fragments of a blended material
#define IS_LINES 0x80u
#define IS_POINTS 0x100u
#define IS_DEPTH_CUED 0x200u // darkens with depth, for points without normals or colours
#define IS_EDGES 0x400u      // dark lines over the shaded surface
#define IS_SNAPPED 0x800u    // the vertex shader rounds positions to the subpixel grid
#define HAS_TEXTURE(slot) (0x10000u << (slot))
#define HAS_ANY_TEXTURE 0x1F0000u
#define TEXTURE_USES_UV1(slot) (0x1000000u << (slot))
#define HAS_UV1 0x1F000000u

#define MIN_OPAQUE_ALPHA 0.995f

// TextureSlot's values.
#define BASE_COLOR_TEXTURE 0
#define METALLIC_ROUGHNESS_TEXTURE 1
#define NORMAL_TEXTURE 2
#define OCCLUSION_TEXTURE 3
#define EMISSIVE_TEXTURE 4
#define MATERIAL_TEXTURE_COUNT 5

#define VIEW_SET 0
#define MATERIAL_SET 1

// A row of the instance table, read as instance-rate vertex attributes. It is independent of the view. The
// translation is the sum of a high and a low float, so that subtracting the eye leaves full precision.
STRUCT(InstanceRecord) {
    Vec4 linear[3];        // xyz: the columns of the transform. w: the translation's high part
    Vec4 normal_matrix[3]; // xyz: the columns, up to a positive factor. w: the translation's low part
};

STRUCT(ViewConstants) {
    Vec4 view_projection[4]; // columns; from eye-relative world space to clip space
    Vec4 view_rotation[3];   // columns
    Vec4 eye_high, eye_low;
    Vec4 eye_ray; // in view space, the direction from a pixel to the eye is (pixel * xy + zw, 1)
    Vec4 up;      // the world's up axis in view space
    Vec4 raster;  // xy: half the viewport in subpixels. zw: a line's biased depth is depth * z + w
};

// Push constants of a draw of points.
STRUCT(PointConstants) {
    Vec4 depth_cue_plane; // in object space: 1 at the front of the bounding sphere, and -1 at its back
    Vec4 size;            // x: in pixels
};

// A row of the material table.
STRUCT(MaterialRecord) {
    Vec4 base_color;
    Vec4 emissive;                                  // w: the alpha cutoff
    Vec4 factors;                                   // metallic, roughness, normal scale, occlusion strength
    Vec4 uv_transforms[2 * MATERIAL_TEXTURE_COUNT]; // two rows for each texture
};

STRUCT(GridConstants) {
    Vec4 clip_basis[3]; // the quad's two half axes and its centre, in clip space
    Vec4 cells;         // xy: the centre, z: the half width, both in minor cells. w: the minor lines' opacity
    Vec4 color;
};

#endif
