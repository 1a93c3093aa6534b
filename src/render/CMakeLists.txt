add_library(tetray_render INTERFACE)
add_library(tetray::render ALIAS tetray_render)
target_link_libraries(tetray_render INTERFACE tetray::core)
