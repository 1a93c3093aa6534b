find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)

target_sources(tetray_io PRIVATE
    accessor.cpp clips.cpp document.cpp draco.cpp extensions.cpp flatten.cpp hierarchy.cpp instances.cpp
    json.cpp materials.cpp meshes.cpp meshopt.cpp primitive.cpp primitive_source.cpp
    read_gltf.cpp recenter.cpp skeleton.cpp uri.cpp)
target_link_libraries(tetray_io PRIVATE
    draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json)
