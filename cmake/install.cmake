# What `cmake --install` puts in place, in the components tetray_runtime and tetray_development.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tetray)
set(package_parts)

# Installed binaries find Tetray's libraries beside them, and the others where the build did, unless
# CMAKE_INSTALL_RPATH says otherwise.
function(tetray_set_install_rpath target folder)
    file(RELATIVE_PATH to_libraries ${folder} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_libraries})
    if(NOT DEFINED CMAKE_INSTALL_RPATH)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${CMAKE_BUILD_RPATH})
        set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
    endif()
endfunction()

# Each part has a file of its own, so that a project loads only those that it can use.
function(tetray_install target part folder)
    if(NOT TARGET ${target})
        return()
    endif()
    set(package_parts ${package_parts} ${part} PARENT_SCOPE)
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${part})
    tetray_set_install_rpath(${target} ${folder})

    # A static library hands on all that it links. Those that are only headers have done their work.
    get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(FILTER links EXCLUDE REGEX "LINK_ONLY:(Eigen3|glm|nanoflann|nlohmann_json)::")
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${links})

    install(TARGETS ${target} EXPORT tetray-${part}
        RUNTIME COMPONENT tetray_runtime
        LIBRARY COMPONENT tetray_runtime NAMELINK_COMPONENT tetray_development
        ARCHIVE COMPONENT tetray_development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT tetray-${part} NAMESPACE tetray:: FILE ${part}.targets.cmake DESTINATION ${package_folder}
        COMPONENT tetray_development)
endfunction()

foreach(part IN ITEMS c core render io device)
    tetray_install(tetray_${part} ${part} ${CMAKE_INSTALL_FULL_LIBDIR})
endforeach()
tetray_install(tetray tetray ${CMAKE_INSTALL_FULL_BINDIR})

set(package_needs_assimp OFF)
if(TARGET tetray_io)
    get_target_property(links tetray_io LINK_LIBRARIES)
    if(assimp::assimp IN_LIST links)
        set(package_needs_assimp ON)
    endif()
endif()

if(TETRAY_HAS_CUDA)
    string(REGEX MATCH "^[0-9]+\\.[0-9]+" package_cuda_version ${CMAKE_CUDA_COMPILER_VERSION})
endif()

configure_file(cmake/tetray-config.cmake.in package/tetray-config.cmake @ONLY)
write_basic_package_version_file(package/tetray-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder} COMPONENT tetray_development)
install(DIRECTORY include/tetray TYPE INCLUDE COMPONENT tetray_development)
install(FILES LICENSE TYPE DOC COMPONENT tetray_runtime)
