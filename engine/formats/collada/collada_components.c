#include "formats/collada/collada_components.h"

#include "formats/common/light_conversion.h"
#include "scene/scene_builder.h"

static constexpr double RADIANS_PER_DEGREE = G_PI / 180;

// 0 unless the child has a positive number.
static double get_positive_value(XmlElement *element, const char *name) {
    double value = 0;
    xml_parse_numbers(xml_find_child(element, name), &value, 1);
    return value > 0 && isfinite((float)value) ? value : 0;
}

static bool add_name(const ColladaDocument *document, const XmlElement *element, uint32_t *offset) {
    g_autofree char *name = collada_copy_name(element);
    return scene_asset_add_name(document->context->asset, name, offset, document->context->error);
}

// The file gives one or two of the width, the height and the aspect ratio.
static bool add_camera(const ColladaDocument *document, XmlElement *source, uint32_t node) {
    XmlElement *common = xml_find_child(xml_find_child(source, "optics"), "technique_common");
    XmlElement *perspective = xml_find_child(common, "perspective");
    XmlElement *lens = perspective ? perspective : xml_find_child(common, "orthographic");
    double half_width = perspective ? tan(get_positive_value(lens, "xfov") * RADIANS_PER_DEGREE / 2)
                                    : get_positive_value(lens, "xmag");
    double half_height = perspective ? tan(get_positive_value(lens, "yfov") * RADIANS_PER_DEGREE / 2)
                                     : get_positive_value(lens, "ymag");
    double aspect_ratio = half_width > 0 && half_height > 0 ? half_width / half_height
                                                            : get_positive_value(lens, "aspect_ratio");
    double assumed_ratio = aspect_ratio > 0 ? aspect_ratio : 1;
    half_height = half_height > 0 ? half_height : half_width / assumed_ratio;
    if (!(half_height > 0))
        return true;
    SceneCamera camera = {.node = node,
                          .projection = perspective ? CAMERA_PERSPECTIVE : CAMERA_ORTHOGRAPHIC,
                          .vertical_fov = perspective ? (float)(2 * atan(half_height)) : 0,
                          .aspect_ratio = (float)aspect_ratio,
                          .half_width = perspective ? 0 : (float)(half_height * assumed_ratio),
                          .half_height = perspective ? 0 : (float)half_height,
                          .near_plane = (float)get_positive_value(lens, "znear"),
                          .far_plane = (float)get_positive_value(lens, "zfar")};
    return add_name(document, source, &camera.name_offset) &&
           scene_asset_append(document->context->asset, SCENE_ARRAY_CAMERAS, &camera, 1,
                              document->context->error);
}

static bool add_light(const ColladaDocument *document, XmlElement *source, uint32_t node) {
    static const char *const TYPE_NAMES[] = {
        [LIGHT_DIRECTIONAL] = "directional", [LIGHT_POINT] = "point", [LIGHT_SPOT] = "spot"};
    for (LightType type = 0; type < LIGHT_TYPE_COUNT; type++) {
        XmlElement *element = xml_find_child(xml_find_child(source, "technique_common"), TYPE_NAMES[type]);
        if (!element)
            continue;
        double color[3] = {1, 1, 1}, cone_degrees = get_positive_value(element, "falloff_angle");
        xml_parse_numbers(xml_find_child(element, "color"), color, 3);
        SceneLight light =
            convert_light(type, color, 0, (cone_degrees > 0 ? cone_degrees : 180) * RADIANS_PER_DEGREE);
        light.node = node;
        return add_name(document, source, &light.name_offset) &&
               scene_asset_append(document->context->asset, SCENE_ARRAY_LIGHTS, &light, 1,
                                  document->context->error);
    }
    return true;
}

bool collada_add_components(const ColladaDocument *document, XmlElement *element, uint32_t node) {
    XML_FOR_EACH_CHILD (instance, element, "instance_camera")
        if (!add_camera(document, collada_resolve(document, instance, "url", "camera"), node))
            return false;
    XML_FOR_EACH_CHILD (instance, element, "instance_light")
        if (!add_light(document, collada_resolve(document, instance, "url", "light"), node))
            return false;
    return true;
}
