// What PrusaSlicer, Bambu Studio and their forks store about objects outside the model part: names, and which
// volumes only control the slicing.
#pragma once

#include "formats/3mf/3mf_package.h"

typedef enum VolumeType {
    VOLUME_PART,
    VOLUME_NEGATIVE,
    VOLUME_MODIFIER, // also a support blocker or enforcer
} VolumeType;

// In Bambu Studio a component, and in PrusaSlicer a range of the object's triangles.
typedef struct SlicerVolume {
    const char *name; // nullptr for none
    VolumeType type;
    uint32_t object_id;                     // of the component; NO_INDEX for a range
    uint32_t first_triangle, last_triangle; // NO_INDEX for a component
} SlicerVolume;

typedef struct SlicerObject {
    const char *name; // nullptr for none
    SlicerVolume *volumes;
    size_t volume_count, volume_capacity;
} SlicerObject;

typedef struct SlicerSettings {
    GHashTable *objects; // by resource id in the root model part
    GStringChunk *names;
} SlicerSettings;

// Invalid settings give only a warning.
void slicer_settings_init(SlicerSettings *settings, LoadContext *context, Package3mf *package);
void slicer_settings_deinit(SlicerSettings *settings);

// Never nullptr: an object without settings has no name and no volumes.
const SlicerObject *slicer_settings_get_object(const SlicerSettings *settings, uint32_t object_id);
