find_package(meshoptimizer REQUIRED)

target_sources(tetray_io PRIVATE origin.cpp placement.cpp primitive.cpp weld.cpp)
target_link_libraries(tetray_io PRIVATE meshoptimizer::meshoptimizer)
