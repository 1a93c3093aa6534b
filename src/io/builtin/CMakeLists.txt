target_sources(tetray_io PRIVATE builtin_scene.cpp creature.cpp grass.cpp golden_meadow.cpp
    meadow.cpp terrain.cpp tree.cpp)
