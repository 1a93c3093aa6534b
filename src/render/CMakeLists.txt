add_library(tetray_render camera.cpp error_view.cpp kernels.cu lights.cpp materials.cpp picture.cpp render.cpp
    sensors/capture.cpp sensors/kernels.cu sensors/lidar.cpp sensors/platform.cpp sensors/scan.cpp
    sensors/scanner.cpp sensors/sweep.cpp sensors/texture_cache.cpp)
add_library(tetray::render ALIAS tetray_render)
tetray_configure(tetray_render)
target_link_libraries(tetray_render PUBLIC tetray::core)
