#include "culling/frustum_culler.h"

#include "culling/draw_list_builder.h"

typedef struct FrustumCuller {
    Culler base;
    DrawListBuilder builder;
} FrustumCuller;

static bool begin_image(Culler *base, const CullParams *params, Error *error) {
    return draw_list_builder_build(&((FrustumCuller *)base)->builder, params, false, &base->draw_list, error);
}

static void destroy_culler(Culler *base) {
    draw_list_builder_deinit(&((FrustumCuller *)base)->builder);
    draw_list_deinit(&base->draw_list);
    g_free(base);
}

Culler *frustum_culler_create() {
    static const CullerInterface INTERFACE = {.begin = begin_image, .destroy = destroy_culler};
    FrustumCuller *culler = g_new0(FrustumCuller, 1);
    culler->base.interface = &INTERFACE;
    return &culler->base;
}
