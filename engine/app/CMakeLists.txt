add_executable(tripod
    check.c
    cli.c
    info.c
    list.c
    load.c
    main.c
    new.c
    node_tree.c
    image_options.c
    pose_table.c
    render.c
    replay.c
    session_flags.c
    view_flags.c
    benchmark/bench.c
    benchmark/bench_model.c
    benchmark/bench_options.c
    benchmark/bench_runner.c
    benchmark/bench_scenario.c
    benchmark/builtin_paths.c
    benchmark/compare.c
    benchmark/report_output.c
    benchmark/result_metadata.c
    benchmark/view_command.c
    benchmark/workload_hash.c
    viewer/child_processes.c
    viewer/model_loader.c
    viewer/output_files.c
    viewer/playlist.c
    viewer/screenshot.c
    viewer/termination_signal.c
    viewer/viewer.c
    viewer/viewer_actions.c
    viewer/viewer_frame.c
    viewer/viewer_input.c
    viewer/viewer_loop.c
    viewer/viewer_options.c
    viewer/viewer_scene.c
    viewer/window_command.c
    viewer/window_proxy.c
)
target_include_directories(tripod PRIVATE .)
target_compile_definitions(tripod PRIVATE TRIPOD_VERSION="${PROJECT_VERSION}")
target_link_libraries(tripod PRIVATE
    PkgConfig::jansson
    tripod_base
    tripod_bench
    tripod_host
    tripod_formats
    tripod_overlay
    tripod_raycast
    tripod_render
    tripod_session
    tripod_window
)
set_target_properties(tripod PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(viewer tripod)
