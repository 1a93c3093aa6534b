find_package(nlohmann_json REQUIRED)

tetray_add_test(tetray-cli-tests
    SOURCES
        cast_test.cpp command.cpp export_test.cpp info_test.cpp ray_table_test.cpp render_test.cpp
        scene_file_test.cpp usage_test.cpp
    LIBRARIES tetray::io nlohmann_json::nlohmann_json)
target_sources(tetray-cli-tests PRIVATE bake_test.cpp large_world_test.cpp motion_test.cpp scan_test.cpp)
target_compile_definitions(tetray-cli-tests PRIVATE TETRAY_BUILT_COMMAND="$<TARGET_FILE:tetray>")
add_dependencies(tetray-cli-tests tetray)
