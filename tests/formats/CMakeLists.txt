tripod_test(test_attributes.c LINK tripod_formats)
tripod_test(test_cases.py)
tripod_test(test_dependencies.c LINK tripod_formats)
tripod_test(test_faults.c LINK tripod_formats)
tripod_test(test_gltf_animation.c LINK tripod_gltf)
tripod_test(test_gltf_geometry.c LINK tripod_gltf)
tripod_test(test_gltf_materials.c LINK tripod_gltf)
tripod_test(test_hierarchy.c LINK tripod_formats)
tripod_test(test_import.py)
tripod_test(test_info.py)
tripod_test(test_meshopt.c LINK tripod_gltf)
tripod_test(test_properties.c LINK tripod_formats)
tripod_test(test_protocol.c LINK tripod_formats)
tripod_test(test_text_encoding.c LINK tripod_formats)
target_link_options(test_formats_dependencies PRIVATE LINKER:--wrap=g_dir_read_name)

add_executable(bench_load bench_load.c)
target_compile_definitions(bench_load PRIVATE BUILD_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(bench_load PRIVATE tripod_formats tripod_raycast)

foreach(target bench_load test_formats_gltf_animation
        test_formats_attributes test_formats_dependencies test_formats_hierarchy)
    add_dependencies(${target} tripod-import)
endforeach()

file(GLOB seeds cases/gltf-*/model.* files/animated.glb files/everything.gltf files/hierarchy/skinned.gltf)
tripod_fuzzer(fuzz_gltf.c LINK tripod_gltf SEEDS ${seeds})
tripod_fuzzer(fuzz_meshopt.c LINK tripod_gltf SEEDS files/attributes.meshopt)

# Records have the host's layout, so the importer writes the valid seed.
tripod_fuzzer(fuzz_protocol.c LINK tripod_formats SEEDS files/box.bin)
if(TRIPOD_SANITIZE MATCHES "fuzzer")
    add_custom_command(TARGET fuzz_protocol POST_BUILD
        COMMAND tripod-import model glb ${CMAKE_CURRENT_SOURCE_DIR}/files/animated.glb
            > ${PROJECT_BINARY_DIR}/corpus/fuzz_protocol/animated.records)
endif()

# fuzz_obj reads the bytes after a form feed as the material library.
file(READ files/everything.obj obj_text)
file(READ files/everything.mtl mtl_text)
string(ASCII 12 form_feed)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/with-library.obj "${obj_text}${form_feed}${mtl_text}")
foreach(format obj off ply stl)
    string(TOUPPER ${format} upper_case_format)
    file(GLOB seeds files/*.${format} files/*.${upper_case_format} ${CMAKE_CURRENT_BINARY_DIR}/*.${format})
    tripod_fuzzer(fuzz_${format}.c LINK tripod_formats SEEDS ${seeds})
endforeach()

# 3MF, Collada, 3DS and FBX.
tripod_test(test_3mf.py)
tripod_test(test_collada.py)
tripod_test(test_fbx.py)
tripod_test(test_imported_scenes.c LINK tripod_formats)
add_dependencies(test_formats_imported_scenes tripod-import)
file(GLOB seeds cases/3mf-*/*.3mf files/imported/3mf-parts.txt files/hierarchy/car*.3mf)
tripod_fuzzer(fuzz_3mf.c LINK tripod_3mf z SEEDS ${seeds})
tripod_fuzzer(fuzz_3ds.c LINK tripod_3ds SEEDS files/imported/pyramid.3ds files/hierarchy/car.3ds)
file(GLOB seeds files/imported/*.dae files/hierarchy/car.dae)
foreach(case polygon-hole survey-coordinates uv-set)
    configure_file(cases/dae-${case}/model.dae ${case}.dae COPYONLY)
    list(APPEND seeds ${CMAKE_CURRENT_BINARY_DIR}/${case}.dae)
endforeach()
tripod_fuzzer(fuzz_collada.c LINK tripod_collada SEEDS ${seeds})
