enable_language(C)

find_package(GTest REQUIRED)
include(GoogleTest)

# A GoogleTest program that can reach the internal headers and tests/support.
function(tetray_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(${name} ${arg_SOURCES})
    tetray_configure(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
    # Tests gain nothing from heavier optimisation, and build in half the time without it.
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

add_subdirectory(c)
add_subdirectory(cli)
add_subdirectory(core)
add_subdirectory(io)
add_subdirectory(package)
add_subdirectory(render)
