include("${CMAKE_CURRENT_LIST_DIR}/tripod-targets.cmake")
