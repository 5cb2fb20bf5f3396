#include "formats/collada/collada_positions.h"

static XmlElement *find_vertices(XmlElement *geometry) {
    return xml_find_child(xml_find_child(geometry, "mesh"), "vertices");
}

bool collada_read_positions(ColladaDocument *document, XmlElement *geometry, ColladaPositions *positions) {
    XmlElement *source = collada_find_source(document, find_vertices(geometry), "POSITION");
    *positions = (ColladaPositions){.offsets = {0, 1, 2}};
    if (!collada_read_source(document, source, &positions->source))
        return false;
    size_t offset = 0;
    XML_FOR_EACH_DESCENDANT (parameter, source, "param") {
        Token name = xml_find_attribute(parameter, "name");
        if (name.length == 1 && *name.start >= 'X' && *name.start <= 'Z' && offset < positions->source.stride)
            positions->offsets[*name.start - 'X'] = offset;
        offset++;
    }
    if (positions->source.stride < 3)
        positions->source.count = 0;
    return true;
}

static bool are_distant(const ColladaPositions *positions) {
    constexpr double MAX_DISTANCE_PER_EXTENT = 1e4;
    double distance = 0, extent = 0;
    for (size_t i = 0; i < positions->source.count; i++) {
        tripod_vec3 position = collada_get_position(positions, i);
        distance = fmax(distance, tripod_vec3_length(position));
        extent = fmax(extent, tripod_vec3_distance(position, collada_get_position(positions, 0)));
    }
    return distance > MIN_DISTANT_COORDINATE || distance > MAX_DISTANCE_PER_EXTENT * extent;
}

bool collada_check_distance(ColladaDocument *document, XmlElement *geometry, bool *is_distant) {
    // The first positions rule out most geometries, which are then parsed only by assimp.
    double samples[3 * 32];
    XmlElement *source = collada_find_source(document, find_vertices(geometry), "POSITION");
    size_t count = xml_parse_numbers(xml_find_child(source, "float_array"), samples, G_N_ELEMENTS(samples));
    bool is_packed =
        xml_get_number_attribute(xml_find_descendant(source, source, "accessor"), "stride", 3) == 3;
    ColladaPositions positions = {{samples, count / 3, 3}, {0, 1, 2}};
    bool ok =
        (is_packed && !are_distant(&positions)) || collada_read_positions(document, geometry, &positions);
    *is_distant = ok && are_distant(&positions);
    return ok;
}

void collada_substitute_indices(ColladaDocument *document, XmlElement *geometry, size_t count) {
    XmlElement *vertices = find_vertices(geometry);
    g_autofree char *url = g_strdup_printf("#$%td", geometry - document->elements);
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text, "<source id='%s'><float_array id='%s-array' count='%zu'>", url + 1, url + 1,
                    3 * count);
    for (size_t i = 0; i < count; i++) {
        char item[64];
        g_string_append_len(text, item, g_snprintf(item, sizeof item, "%zu %zu 0 ", i & 0xFFFF, i >> 16));
    }
    g_string_append_printf(
        text,
        "</float_array><technique_common><accessor source='%s-array' count='%zu' stride='3'>"
        "<param name='X' type='float'/><param name='Y' type='float'/>"
        "<param name='Z' type='float'/></accessor></technique_common></source>",
        url, count);
    collada_replace_text(document, vertices->tag, vertices->tag, text->str);
    collada_set_attribute(document, collada_find_input(vertices, "POSITION"), "source", url);
}
