find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)

tetray_add_test(tetray-io-tests
    SOURCES fbx_test.cpp gltf_bad_input_test.cpp gltf_compression_test.cpp gltf_fixture.cpp
            gltf_geometry_test.cpp gltf_material_test.cpp gltf_reference_test.cpp gltf_rig_test.cpp
            image_test.cpp mesh_formats_test.cpp obj_material_test.cpp origin_test.cpp sequence_test.cpp
    LIBRARIES tetray::io draco::draco meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json
              PkgConfig::image_codecs PNG::PNG)

tetray_add_test(tetray-baked-tests
    SOURCES baked_bad_input_test.cpp baked_file_test.cpp baked_fixture.cpp ../core/fixtures.cpp
    LIBRARIES tetray::io PkgConfig::xxhash)
