find_package(CLI11 REQUIRED)
find_package(indicators REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(tetray
    arguments.cpp cast_command.cpp info_command.cpp main.cpp open_scene.cpp progress.cpp render_command.cpp
    bake_command.cpp caster.cpp export_command.cpp scan_command.cpp summary.cpp)
tetray_configure(tetray)
target_compile_definitions(tetray PRIVATE TETRAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(tetray PRIVATE tetray::io CLI11::CLI11 indicators::indicators nlohmann_json::nlohmann_json)
# These only parse arguments and print, and their libraries are slow to optimise.
set_source_files_properties(arguments.cpp bake_command.cpp export_command.cpp info_command.cpp progress.cpp
    PROPERTIES COMPILE_OPTIONS -O0)
