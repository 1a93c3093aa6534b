add_library(tetray_c SHARED
    base.cpp copies.cpp device.cpp files.cpp handles.cpp model.cpp queries.cpp render.cpp scene.cpp sensors.cpp)
add_library(tetray::c ALIAS tetray_c)
tetray_configure(tetray_c)
target_link_libraries(tetray_c PRIVATE $<IF:$<BOOL:${TETRAY_IO}>,tetray::io,tetray::render>)

math(EXPR version "10000 * ${PROJECT_VERSION_MAJOR} + 100 * ${PROJECT_VERSION_MINOR} + ${PROJECT_VERSION_PATCH}")
target_compile_definitions(tetray_c PRIVATE
    TETRAY_HAS_IO=$<BOOL:${TETRAY_IO}> TETRAY_VERSION="${PROJECT_VERSION}" TETRAY_VERSION_NUMBER=${version})

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(tetray_c PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
# A linker with a sysroot, such as conda's, does not follow the library's own path to those that it needs.
foreach(folder IN LISTS CMAKE_BUILD_RPATH)
    target_link_options(tetray_c INTERFACE LINKER:-rpath-link,${folder})
endforeach()
set_target_properties(tetray_c PROPERTIES
    OUTPUT_NAME tetray
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION}
    # It rises when a change breaks programs that are already built.
    SOVERSION 0
    # Its users need no C++.
    INTERFACE_COMPILE_FEATURES "")
