# A project of its own, for an installed Tetray:
#     cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.25)
project(tetray_examples LANGUAGES C CXX)

find_package(tetray 0.1 REQUIRED)

add_executable(forest-c c/forest.c)
target_link_libraries(forest-c PRIVATE tetray::c m)

add_executable(forest-cpp cpp/forest.cpp)
target_link_libraries(forest-cpp PRIVATE tetray::io)

add_executable(queries-cpp cpp/queries.cpp)
target_link_libraries(queries-cpp PRIVATE tetray::core)

if(TARGET tetray::device)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
endif()
if(TARGET tetray::device AND CMAKE_CUDA_COMPILER)
    # nvcc would otherwise take the system's compiler, whose standard library may be older than Tetray's.
    if(NOT CMAKE_CUDA_HOST_COMPILER)
        set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
    endif()
    enable_language(CUDA)
    add_subdirectory(cuda)
endif()
