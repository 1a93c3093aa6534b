find_package(tomlplusplus REQUIRED)

target_sources(tetray_io PRIVATE
    animated_scan.cpp animated_scene.cpp lidars.cpp load_scene.cpp nearest_name.cpp objects.cpp playback.cpp
    rigid_motion.cpp scene_file.cpp time_slicer.cpp time_windows.cpp toml_table.cpp)
target_link_libraries(tetray_io PRIVATE tomlplusplus::tomlplusplus)
