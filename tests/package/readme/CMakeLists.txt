cmake_minimum_required(VERSION 3.25)
project(readme LANGUAGES CXX)

find_package(tetray REQUIRED COMPONENTS io)
add_executable(readme ${SNIPPET})
target_link_libraries(readme PRIVATE tetray::io)
