#include "formats/collada/collada_uv_sets.h"

#include <math.h>

// The set that `binding`, an <instance_material>, gives a <texture>. Without one, exporters mean the number
// in a name such as CHANNEL1.
static double get_bound_set(XmlElement *binding, const XmlElement *texture) {
    g_autofree char *name = xml_copy_attribute(texture, "texcoord");
    if (!name)
        return NAN;
    XML_FOR_EACH_CHILD (input, binding, "bind_vertex_input") {
        g_autofree char *semantic = xml_copy_attribute(input, "semantic");
        if (g_strcmp0(semantic, name) == 0)
            return xml_get_number_attribute(input, "input_set", 0);
    }
    return (double)g_ascii_strtoull(name + strcspn(name, "0123456789"), nullptr, 10);
}

// NaN stands for no texture.
static void get_bound_sets(const ColladaDocument *document, XmlElement *binding, double sets[2]) {
    XmlElement *material = collada_resolve(document, binding, "target", "material");
    XmlElement *effect =
        collada_resolve(document, xml_find_child(material, "instance_effect"), "url", "effect");
    sets[0] =
        get_bound_set(binding, xml_find_child(xml_find_descendant(effect, effect, "diffuse"), "texture"));
    sets[1] = NAN;
    XML_FOR_EACH_DESCENDANT (texture, effect, "texture") {
        if (!xml_has_name(texture->parent, "emission") && !xml_has_name(texture->parent, "bump"))
            continue;
        double set = get_bound_set(binding, texture);
        if (isnan(sets[0]))
            sets[0] = set;
        else if (isnan(sets[1]) && set != sets[0])
            sets[1] = set;
    }
}

static void renumber_inputs(ColladaDocument *document, GPtrArray *inputs, const double sets[2]) {
    constexpr int UNUSED_SET = 2;
    XmlElement *chosen[2] = {};
    for (guint i = 0; i < inputs->len; i++)
        for (int set = 0; set < 2; set++)
            if (!chosen[set] && xml_get_number_attribute(inputs->pdata[i], "set", 0) == sets[set])
                chosen[set] = inputs->pdata[i];
    for (guint i = 0; i < inputs->len; i++) {
        XmlElement *input = inputs->pdata[i];
        if (input != chosen[0] && input != chosen[1] && (!chosen[0] || !chosen[1]))
            chosen[chosen[0] != nullptr] = input;
        int set = input == chosen[0] ? 0 : input == chosen[1] ? 1 : UNUSED_SET;
        if (xml_get_number_attribute(input, "set", 0) != set)
            collada_set_attribute(document, input, "set", (char[]){(char)('0' + set), '\0'});
    }
}

void collada_renumber_uv_sets(ColladaDocument *document, XmlElement *geometry, XmlElement *instance) {
    g_autoptr(GHashTable) bindings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    XML_FOR_EACH_DESCENDANT (binding, instance, "instance_material") {
        char *symbol = xml_copy_attribute(binding, "symbol");
        if (symbol)
            g_hash_table_insert(bindings, symbol, binding);
    }
    XML_FOR_EACH_CHILD (primitive, xml_find_child(geometry, "mesh"), nullptr) {
        g_autoptr(GPtrArray) inputs = g_ptr_array_new();
        XML_FOR_EACH_CHILD (input, primitive, "input")
            if (token_equals(xml_find_attribute(input, "semantic"), "texcoord"))
                g_ptr_array_add(inputs, input);
        double sets[2] = {NAN, NAN};
        if (inputs->len > 1) {
            g_autofree char *symbol = xml_copy_attribute(primitive, "material");
            get_bound_sets(document, g_hash_table_lookup(bindings, symbol ? symbol : ""), sets);
        }
        renumber_inputs(document, inputs, sets);
    }
}
