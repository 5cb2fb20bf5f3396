# The readers that run in the viewer's process, and the parts that every reader shares.
tripod_module(formats
    SOURCES
        common/animation_builder.c
        common/byte_source.c
        common/file_resolver.c
        common/image_list.c
        common/load_context.c
        common/material_conversion.c
        common/number_parser.c
        common/stream.c
        common/triple_statistics.c
        format_detection.c
        importer/importer_process.c
        importer/protocol_reader.c
        importer/protocol_writer.c
        las/las_header.c
        las/las_reader.c
        las/las_units.c
        mesh_builder/back_to_back_faces.c
        mesh_builder/column_table.c
        mesh_builder/distant_part_detector.c
        mesh_builder/distant_parts.c
        mesh_builder/mesh_assembly.c
        mesh_builder/mesh_builder.c
        mesh_builder/part_table.c
        mesh_builder/scan.c
        mesh_builder/smoothing_groups.c
        mesh_builder/submesh_partition.c
        mesh_builder/triangulation.c
        mesh_builder/vertex_welder.c
        model.c
        obj/line_continuation.c
        obj/mtl_reader.c
        obj/obj_groups.c
        obj/obj_reader.c
        obj/polypaint.c
        off/off_reader.c
        ply/ply_header.c
        ply/ply_reader.c
        ply/ply_splats.c
        stl/stl_binary.c
        stl/stl_reader.c
        stl/stl_text.c
        xyz/xyz_header.c
        xyz/xyz_layout.c
        xyz/xyz_reader.c
        xyz/xyz_row.c
        xyz/xyz_sample.c
    PUBLIC tripod_scene)

pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
pkg_check_modules(webp REQUIRED IMPORTED_TARGET libwebp)
find_library(TINYEXR_LIBRARY tinyexr REQUIRED)

add_library(tripod_image_decoder STATIC importer/image_decoder.c importer/resource_limits.c)
target_link_libraries(tripod_image_decoder
    PUBLIC tripod_formats PRIVATE PkgConfig::stb PkgConfig::turbojpeg PkgConfig::webp ${TINYEXR_LIBRARY})

pkg_check_modules(draco REQUIRED IMPORTED_TARGET draco)
pkg_check_modules(simdjson REQUIRED IMPORTED_TARGET simdjson)
find_package(meshoptimizer REQUIRED)
add_library(tripod_gltf STATIC
    gltf/draco_decoder.cpp
    gltf/gltf_accessor.c
    gltf/gltf_animations.c
    gltf/gltf_attachments.c
    gltf/gltf_buffers.c
    gltf/gltf_channel_target.c
    gltf/gltf_components.c
    gltf/gltf_deformer.c
    gltf/gltf_document.c
    gltf/gltf_geometry.c
    gltf/gltf_images.c
    gltf/gltf_importer.c
    gltf/gltf_materials.c
    gltf/gltf_meshes.c
    gltf/gltf_nodes.c
    gltf/gltf_primitive.c
    gltf/gltf_properties.c
    gltf/json_document.c
    gltf/json_parser.cpp
    gltf/meshopt_attribute_codec.c
    gltf/meshopt_decoder.c
    gltf/transmission_approximation.c)
target_link_libraries(tripod_gltf
    PUBLIC tripod_image_decoder PRIVATE PkgConfig::draco PkgConfig::simdjson meshoptimizer::meshoptimizer)
# Draco's headers include <iostream>, which names this symbol only to demand a libstdc++ newer than Debian 12's.
# No stream is used.
target_link_options(tripod_gltf INTERFACE LINKER:--defsym=_ZSt21ios_base_library_initv=0)
set_source_files_properties(gltf/json_parser.cpp PROPERTIES COMPILE_OPTIONS -fno-exceptions COMPILE_DEFINITIONS NDEBUG)

add_library(tripod_3mf STATIC
    3mf/3mf_empty_element.c
    3mf/3mf_materials.c
    3mf/3mf_mesh.c
    3mf/3mf_model.c
    3mf/3mf_package.c
    3mf/3mf_properties.c
    3mf/3mf_scene.c
    3mf/3mf_slicer.c
    3mf/3mf_xml.c)
target_link_libraries(tripod_3mf PUBLIC tripod_formats PRIVATE PkgConfig::expat PkgConfig::minizip)

# The parts of these importers that do not need assimp, which the fuzzers link.
add_library(tripod_3ds STATIC 3ds/3ds_chunks.c)
target_link_libraries(tripod_3ds PUBLIC tripod_formats)
add_library(tripod_collada STATIC
    collada/collada_animation.c
    collada/collada_components.c
    collada/collada_controllers.c
    collada/collada_curve.c
    collada/collada_document.c
    collada/collada_holes.c
    collada/collada_nodes.c
    collada/collada_positions.c
    collada/collada_scene.c
    collada/collada_uv_sets.c
    collada/xml_tree.c)
target_link_libraries(tripod_collada PUBLIC tripod_formats)

# The importer process: everything that uses assimp or an image decoder.
add_executable(tripod-import
    3ds/3ds_importer.c
    3mf/3mf_importer.c
    assimp/assimp_import.c
    assimp/assimp_material.c
    assimp/assimp_mesh.c
    assimp/assimp_scene.c
    collada/collada_importer.c
    fbx/fbx_animation.c
    fbx/fbx_components.c
    fbx/fbx_deformer.c
    fbx/fbx_importer.c
    fbx/fbx_pivots.c
    importer/main.c)
target_link_libraries(tripod-import PRIVATE
    tripod_formats PkgConfig::assimp tripod_3ds tripod_3mf tripod_collada tripod_gltf tripod_image_decoder)
set_target_properties(tripod-import PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(viewer tripod-import)
install(TARGETS tripod-import DESTINATION ${TRIPOD_PROGRAM_DIR})
