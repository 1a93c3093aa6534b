add_library(tetray_core core/transform.cpp)
add_library(tetray::core ALIAS tetray_core)
tetray_configure(tetray_core)
target_link_libraries(tetray_core PRIVATE glm::glm-header-only hwy::hwy)
