if(TETRAY_ASSIMP)
    find_package(assimp 6 QUIET)
endif()
set(has_assimp OFF)
if(TETRAY_ASSIMP AND assimp_FOUND)
    set(has_assimp ON)
    target_sources(tetray_io PRIVATE
        clips.cpp flatten.cpp materials.cpp meshes.cpp obj_text.cpp ply_file.cpp read_with_assimp.cpp
        recenter.cpp side_files.cpp stl_file.cpp)
    target_link_libraries(tetray_io PRIVATE assimp::assimp)
endif()
message(STATUS "Tetray OBJ, PLY, STL and FBX: ${has_assimp}")
target_compile_definitions(tetray_io PUBLIC TETRAY_HAS_ASSIMP=$<BOOL:${has_assimp}>)
