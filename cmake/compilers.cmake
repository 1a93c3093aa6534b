# Languages, flags, and the helper that applies them to a target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Most of a file's build goes to its headers, so files are compiled ten at a time. Within one target, names in
# unnamed namespaces must therefore differ.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)

set(TETRAY_HAS_CUDA OFF)
if(TETRAY_CUDA)
    find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
endif()
if(TETRAY_CUDA AND CMAKE_CUDA_COMPILER)
    set(TETRAY_HAS_CUDA ON)
    if(NOT CMAKE_CUDA_HOST_COMPILER)
        set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
    endif()
    # Machine code for Hopper. The driver compiles the intermediate code for every other card, once.
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
        set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90)
    endif()
    set(CMAKE_CUDA_STANDARD 20)
    # Linked statically, so that the binaries start on a machine with no toolkit or driver.
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    enable_language(CUDA)
endif()
message(STATUS "Tetray CUDA back end: ${TETRAY_HAS_CUDA}")

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nanoflann REQUIRED)
find_package(TBB REQUIRED)
find_package(Threads REQUIRED)

# Gives a target the internal headers and the project's flags. Its .cu files are built only with CUDA.
function(tetray_configure target)
    target_include_directories(${target}
        PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_compile_definitions(${target} PRIVATE TETRAY_HAS_CUDA=$<BOOL:${TETRAY_HAS_CUDA}>)
    # A contracted multiply-add rounds differently on the two sides of an edge, and rays leak through.
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-math-errno;-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
        "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;-Xcompiler=-ffp-contract=off>")
    target_link_libraries(${target} PRIVATE fmt::fmt TBB::tbb Threads::Threads)
    get_target_property(sources ${target} SOURCES)
    set(cuda_sources ${sources})
    list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${cuda_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    if(NOT TETRAY_HAS_CUDA)
        list(FILTER sources EXCLUDE REGEX "\\.cu$")
        set_target_properties(${target} PROPERTIES SOURCES "${sources}")
    endif()
endfunction()
