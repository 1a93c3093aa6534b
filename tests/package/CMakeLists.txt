# The tests build the examples against an installed package. Here they only get compile commands, for
# clang-tidy and editors, and their find_package finds this build's own targets.
file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/tetray-config.cmake "")
file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/tetray-config-version.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
set(CMAKE_UNITY_BUILD OFF)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples EXCLUDE_FROM_ALL)

if(NOT TETRAY_INSTALL)
    return()
endif()
foreach(name IN ITEMS ExamplesRun ServesCAlone ReadmeRuns EmbedsAsAFolder)
    add_test(NAME Package.${name} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${name} ${PROJECT_BINARY_DIR})
    # The tests' projects get this build's tools, but are not told where its libraries are.
    set_property(TEST Package.${name} PROPERTY ENVIRONMENT
        CMAKE=${CMAKE_COMMAND} CMAKE_GENERATOR=${CMAKE_GENERATOR} CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER}
        CUDACXX=$<$<BOOL:${TETRAY_HAS_CUDA}>:${CMAKE_CUDA_COMPILER}> 
        CFLAGS= CXXFLAGS= LDFLAGS= CMAKE_PREFIX_PATH=)
endforeach()
