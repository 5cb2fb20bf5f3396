# Builds the libFuzzer programs and nothing else.
add_custom_target(fuzzers)

# tripod_fuzzer(fuzz_NAME.c SEEDS ... [LINK ...])
#
# With `cmake --preset fuzz`, adds the program fuzz_NAME at the top of the build tree, and the test fuzz/NAME with
# the label `fuzz`, which mutates the SEEDS files for a few seconds. A failing input is saved in the build tree.
#
# Other builds only compile the file, so that it keeps up with the code.
function(tripod_fuzzer file)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SEEDS;LINK")
    cmake_path(GET file STEM target)
    if(NOT arg_SEEDS)
        message(FATAL_ERROR "tripod_fuzzer(${file}) needs SEEDS")
    endif()
    if(NOT TRIPOD_SANITIZE MATCHES "fuzzer")
        add_library(${target} OBJECT ${file})
        target_link_libraries(${target} PRIVATE ${arg_LINK})
        return()
    endif()

    add_executable(${target} ${file})
    target_link_libraries(${target} PRIVATE ${arg_LINK})
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(fuzzers ${target})

    # libFuzzer adds inputs to its corpus directory, so that is a copy.
    set(corpus_directory ${PROJECT_BINARY_DIR}/corpus/${target})
    file(COPY ${arg_SEEDS} DESTINATION ${corpus_directory})
    string(REPLACE "fuzz_" "fuzz/" test_name ${target})
    add_test(NAME ${test_name}
        COMMAND ${target} -max_total_time=5 -timeout=60 -artifact_prefix=${PROJECT_BINARY_DIR}/${target}-
            ${corpus_directory})
    set_tests_properties(${test_name} PROPERTIES LABELS fuzz ENVIRONMENT "${test_environment}" TIMEOUT 240)
endfunction()
