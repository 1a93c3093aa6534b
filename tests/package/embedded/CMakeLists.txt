cmake_minimum_required(VERSION 3.25)
project(embedded LANGUAGES C CXX)

add_subdirectory(${TETRAY} tetray)
add_executable(forest-c ${TETRAY}/examples/c/forest.c)
target_link_libraries(forest-c PRIVATE tetray::c m)
add_executable(forest-cpp ${TETRAY}/examples/cpp/forest.cpp)
target_link_libraries(forest-cpp PRIVATE tetray::io)
