target_sources(tetray_io PRIVATE builtin_scene.cpp creature.cpp grass.cpp meadow.cpp tree.cpp)
