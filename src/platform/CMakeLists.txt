pkg_check_modules(egl REQUIRED IMPORTED_TARGET egl)
find_package(glfw3 3.3 REQUIRED)

batchbench_layer(platform bb_core)
target_link_libraries(bb_platform PRIVATE PkgConfig::egl glfw)
target_compile_definitions(bb_platform PRIVATE EGL_NO_X11 PUBLIC GLFW_INCLUDE_NONE)
