# The package is put together in the build folder, in python/tetray, where tests import it.
find_package(Python 3.11 COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
if(Python_FOUND)
    execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
        OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    find_package(nanobind 2.10 CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
    if(SKBUILD)
        message(FATAL_ERROR "The Python package needs the headers of Python 3.11 or later, and nanobind.")
    endif()
    message(STATUS "Tetray Python package: OFF, for want of Python 3.11 and nanobind")
    return()
endif()
message(STATUS "Tetray Python package: ON")

# Debian's Python keeps one header outside its own folder, where a compiler with a sysroot does not look.
if(Python_INCLUDE_DIRS MATCHES "^/usr/include/")
    add_compile_options(-idirafter/usr/include)
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/tetray)
nanobind_add_module(tetray_python STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE NB_DOMAIN tetray
    src/arrays.cpp src/batches.cpp src/cameras.cpp src/copies.cpp src/functions.cpp src/lidars.cpp src/models.cpp
    src/module.cpp src/queries.cpp src/query_results.cpp src/records.cpp src/rendering.cpp src/scans.cpp
    src/scene_files.cpp src/scenes.cpp src/threads.cpp src/values.cpp)
tetray_configure(tetray_python)
# The files use the same templates, so they are compiled as one.
set_target_properties(tetray_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(tetray_python PRIVATE TETRAY_VERSION="${PROJECT_VERSION}")
# The time goes to the library. More than this only slows the build.
target_compile_options(tetray_python PRIVATE -O1)
target_link_libraries(tetray_python PRIVATE tetray::io)
# Other modules in the process have their own CUDA runtime, and maybe their own C++ runtime.
target_link_options(tetray_python PRIVATE LINKER:--exclude-libs,ALL)
if(TETRAY_HAS_CUDA)
    target_include_directories(tetray_python SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
endif()

file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS tetray/*.py tetray/py.typed)
foreach(source ${sources})
    configure_file(${source} ${package}/ COPYONLY)
endforeach()
nanobind_add_stub(tetray_python_stub MODULE tetray._core OUTPUT ${package}/_core.pyi
    PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt
    DEPENDS tetray_python)

if(SKBUILD)
    # A process has one libstdc++, which is the system's as soon as NumPy has loaded, and may be older than ours.
    foreach(target tetray_python tetray)
        target_link_options(${target} PRIVATE -static-libstdc++)
        set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    endforeach()
    # For the same reason the module may need its own copy of assimp.
    find_package(assimp 6 QUIET)
    if(assimp_FOUND)
        get_target_property(assimp assimp::assimp LOCATION)
        file(REMOVE ${package}/libassimp.so.6)
        execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${Python_EXECUTABLE}
            ${CMAKE_CURRENT_SOURCE_DIR}/relax_libstdcxx.py ${assimp} ${package}/libassimp.so.6)
        install(PROGRAMS ${package}/libassimp.so.6 DESTINATION tetray COMPONENT python OPTIONAL)
    endif()
    if(IS_DIRECTORY "${TETRAY_WHEEL_LICENSES}")
        install(DIRECTORY ${TETRAY_WHEEL_LICENSES} DESTINATION ${SKBUILD_METADATA_DIR} COMPONENT python)
    endif()
    install(TARGETS tetray_python DESTINATION tetray COMPONENT python)
    install(FILES ${package}/_core.pyi DESTINATION tetray COMPONENT python)
    install(TARGETS tetray DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
endif()

if(TETRAY_BENCHMARKS)
    add_executable(tetray-time-rays EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/benchmarks/python/time_rays.cpp)
    tetray_configure(tetray-time-rays)
    target_link_libraries(tetray-time-rays PRIVATE tetray::io)
endif()

if(TETRAY_TESTS)
    add_test(NAME python COMMAND ${Python_EXECUTABLE} -m pytest -q -rs -p no:cacheprovider
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(python PROPERTIES ENVIRONMENT
        "PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR};PYTHONDONTWRITEBYTECODE=1")
endif()
