#include "formats/assimp/assimp_material.h"

#include "formats/common/material_conversion.h"
#include "math/srgb.h"

static constexpr char DEFAULT_3DS_MATERIAL_NAME[] = "%%%DEFAULT";

static const char *get_base_name(const char *path) {
    for (const char *cursor = path; *cursor; cursor++)
        if (*cursor == '/' || *cursor == '\\')
            path = cursor + 1;
    return path;
}

// FBX refers to an embedded image by the path that it had. Returns a path for the ImageList, or nullptr.
static const char *find_embedded_image(AssimpImport *import, const char *name) {
    if (!import->embedded_image_paths) {
        import->embedded_image_paths = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
        for (unsigned i = import->scene->mNumTextures; i-- > 0;) // the first of a name takes precedence
            g_hash_table_insert(import->embedded_image_paths,
                                (char *)get_base_name(import->scene->mTextures[i]->mFilename.data),
                                g_strdup_printf("%c%u", EMBEDDED_IMAGE_PREFIX, i));
    }
    return g_hash_table_lookup(import->embedded_image_paths, get_base_name(name));
}

// Leaves `*path` nullptr if there is no such image.
static bool find_image(AssimpImport *import, const struct aiMaterial *source, enum aiTextureType type,
                       char **path) {
    struct aiString name;
    if (aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS ||
        name.length == 0)
        return true;
    *path =
        g_strdup(name.data[0] == EMBEDDED_IMAGE_PREFIX ? name.data : find_embedded_image(import, name.data));
    return *path || resolve_image_path(import->context, import->context->request->path, name.data, path);
}

// Makes `binding` use the image that `source` has for `type`, if it has one and that image is found.
static bool bind_image(AssimpImport *import, const struct aiMaterial *source, enum aiTextureType type,
                       TextureBinding *binding) {
    g_autofree char *path = nullptr, *alpha_path = nullptr;
    if (!find_image(import, source, type, &path) ||
        (path && type == aiTextureType_DIFFUSE &&
         !find_image(import, source, aiTextureType_OPACITY, &alpha_path)))
        return false;
    return !path || image_list_bind(&import->images, binding, path, alpha_path, import->context->error);
}

// An AI_MATKEY macro supplies `key`, `type` and `index`.
static float get_float(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                       float fallback) {
    float value;
    bool is_present = aiGetMaterialFloatArray(source, key, type, index, &value, nullptr) == aiReturn_SUCCESS;
    return is_present && isfinite(value) ? value : fallback;
}

static void get_color(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                      float linear_rgb[3]) {
    struct aiColor4D color;
    if (aiGetMaterialColor(source, key, type, index, &color) == aiReturn_SUCCESS)
        memcpy(linear_rgb,
               (float[]){srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)},
               sizeof(float[3]));
}

static void convert_sampling(const struct aiMaterial *source, enum aiTextureType type,
                             TextureBinding *binding) {
    binding->uv_set = get_float(source, AI_MATKEY_UVWSRC(type, 0), 0) == 1;
    const float modes[] = {get_float(source, AI_MATKEY_MAPPINGMODE_U(type, 0), 0),
                           get_float(source, AI_MATKEY_MAPPINGMODE_V(type, 0), 0)};
    for (int axis = 0; axis < 2; axis++)
        binding->address_modes[axis] = modes[axis] == aiTextureMapMode_Wrap     ? ADDRESS_MODE_REPEAT
                                       : modes[axis] == aiTextureMapMode_Mirror ? ADDRESS_MODE_MIRROR
                                                                                : ADDRESS_MODE_CLAMP;
    float values[5]; // an aiUVTransform: translation, scale, rotation
    unsigned count = G_N_ELEMENTS(values);
    if (aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(type, 0), values, &count) == aiReturn_SUCCESS &&
        count == G_N_ELEMENTS(values) && isfinite(values[0] + values[1] + values[2] + values[3])) {
        binding->transform = (UvTransform){.offset = {values[0], values[1]}, .scale = {values[2], values[3]}};
        texture_binding_flip_v(binding);
    }
}

static bool bind_images(AssimpImport *import, const struct aiMaterial *source, Material *material) {
    static const struct {
        TextureSlot slot;
        enum aiTextureType type;
    } CANDIDATES[] = {
        {TEXTURE_SLOT_BASE_COLOR, aiTextureType_DIFFUSE},
        {TEXTURE_SLOT_BASE_COLOR, aiTextureType_BASE_COLOR},
        {TEXTURE_SLOT_NORMAL, aiTextureType_NORMALS},
        {TEXTURE_SLOT_NORMAL, aiTextureType_NORMAL_CAMERA},
        {TEXTURE_SLOT_NORMAL, aiTextureType_HEIGHT},
        {TEXTURE_SLOT_OCCLUSION, aiTextureType_AMBIENT_OCCLUSION},
        {TEXTURE_SLOT_EMISSIVE, aiTextureType_EMISSIVE},
        {TEXTURE_SLOT_EMISSIVE, aiTextureType_EMISSION_COLOR},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CANDIDATES); i++) {
        TextureBinding *binding = &material->textures[CANDIDATES[i].slot];
        if (binding->used)
            continue;
        if (!bind_image(import, source, CANDIDATES[i].type, binding))
            return false;
        if (binding->used)
            convert_sampling(source, CANDIDATES[i].type, binding);
    }
    return true;
}

bool assimp_convert_material(AssimpImport *import, const struct aiMaterial *source, Material *material) {
    struct aiString name;
    if (aiGetMaterialString(source, AI_MATKEY_NAME, &name) != aiReturn_SUCCESS ||
        strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 || strcmp(name.data, DEFAULT_3DS_MATERIAL_NAME) == 0)
        return true;
    if (!bind_images(import, source, material))
        return false;

    // In these formats a texture replaces the colour instead of multiplying it.
    bool has_base_color_texture = material->textures[TEXTURE_SLOT_BASE_COLOR].used;
    if (has_base_color_texture)
        memset(material->base_color, 0, sizeof(float[3]));
    else
        get_color(source, AI_MATKEY_COLOR_DIFFUSE, material->base_color);
    if (aiGetMaterialTextureCount(source, aiTextureType_EMISSIVE) == 0)
        get_color(source, AI_MATKEY_COLOR_EMISSIVE, material->emissive);
    material_reset_black_texture_factors(material);

    float shininess = get_float(source, AI_MATKEY_SHININESS, -1);
    if (shininess >= 0)
        material->roughness = convert_shininess_to_roughness(shininess);
    material->metallic = fminf(fmaxf(get_float(source, AI_MATKEY_METALLIC_FACTOR, 0), 0), 1);
    if (has_base_color_texture && aiGetMaterialTextureCount(source, aiTextureType_OPACITY) > 0)
        material->alpha_mode = ALPHA_MASK;
    material_set_opacity(material, get_float(source, AI_MATKEY_OPACITY, 1));
    return true;
}

bool assimp_record_images(AssimpImport *import) {
    LoadContext *context = import->context;
    for (unsigned index = 0; index < import->scene->mNumMaterials; index++) {
        const struct aiMaterial *material = import->scene->mMaterials[index];
        for (unsigned i = 0; i < material->mNumProperties; i++) {
            const struct aiMaterialProperty *property = material->mProperties[i];
            struct aiString name;
            g_autofree char *path = nullptr;
            if (strcmp(property->mKey.data, _AI_MATKEY_TEXTURE_BASE) == 0 &&
                aiGetMaterialString(material, AI_MATKEY_TEXTURE(property->mSemantic, property->mIndex),
                                    &name) == aiReturn_SUCCESS &&
                name.length > 0 && name.data[0] != EMBEDDED_IMAGE_PREFIX &&
                !find_embedded_image(import, name.data) &&
                !file_resolver_resolve(&context->resolver, context->request->path, name.data, &path,
                                       context->error))
                return false;
        }
    }
    return true;
}
