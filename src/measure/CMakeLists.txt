find_package(tomlplusplus REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/Version.cmake)

batchbench_layer(measure bb_scenes bb_paths bb_report bb_platform)
target_link_libraries(bb_measure PRIVATE tomlplusplus::tomlplusplus)
batchbench_add_version(bb_measure)
