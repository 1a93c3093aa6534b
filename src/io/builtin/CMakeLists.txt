target_sources(tetray_io PRIVATE builtin_scene.cpp creature.cpp crowd.cpp frog_clips.cpp frog_skin.cpp grass.cpp
    golden_meadow.cpp isosurface.cpp meadow.cpp skinned_creature.cpp terrain.cpp tree.cpp)
