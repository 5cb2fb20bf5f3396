// A selector names one of an asset's clips or material variants in a flag or a script. It is a name, or else
// an index or "none". A leading '#' gives the index or "none" precedence over an equal name.
#pragma once

#include "base/error.h"
#include "scene/scene_asset.h"

typedef enum SelectorKind : uint8_t { SELECTOR_CLIP, SELECTOR_VARIANT } SelectorKind;

// "none" gives NO_INDEX. Otherwise no match gives ERROR_INVALID_ARGUMENT, with a list of the choices.
[[nodiscard]] bool selector_resolve(const SceneAsset *asset, SelectorKind kind, const char *selector,
                                    uint32_t *index, Error *error);

// Returns a selector that resolves to `index`: the name if possible. Free it with g_free.
char *selector_format(const SceneAsset *asset, SelectorKind kind, uint32_t index);
