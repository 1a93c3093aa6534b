add_library(tetray_core
    animation/clip.cpp
    animation/wind.cpp
    bake/animated_mesh.cpp
    bake/asset.cpp
    bake/asset_data.cpp
    bake/cage.cpp
    bake/check_model.cpp
    bake/clip_steps.cpp
    bake/clip_triangle.cpp
    bake/details.cpp
    bake/fit/assemble.cpp
    bake/fit/bend_error.cpp
    bake/fit/cage_errors.cpp
    bake/fit/cell.cpp
    bake/fit/cell_mesh.cpp
    bake/fit/features.cpp
    bake/fit/fit_cage.cpp
    bake/fit/least_squares.cpp
    bake/fit/probes.cpp
    bake/fit/rig_fit.cpp
    bake/fit/welds.cpp
    bake/gradients.cpp
    bake/lattice.cpp
    bake/mesh_tree.cpp
    bake/simplify.cpp
    bake/static_tree.cpp
    bake/trials.cpp
    bvh/binary_tree.cpp
    bvh/build.cpp
    bvh/regroup.cpp
    core/transform.cpp
    device/cpu/cpu_backend.cpp
    device/cuda/cuda_backend.cu
    device/cuda/trace.cu
    device/device.cpp
    scene/batches.cpp
    scene/cage_meshes.cpp
    scene/contents.cpp
    scene/copies.cpp
    scene/copy_forms.cpp
    scene/drivers.cpp
    scene/scene_frame.cpp
    scene/ids.cpp
    scene/kernels.cu
    scene/key_count.cpp
    scene/motion.cpp
    scene/motion_edits.cpp
    scene/placement_edits.cpp
    scene/posed_geometry.cpp
    scene/posed_level.cpp
    scene/posed_run.cpp
    scene/queries.cpp
    scene/resident.cpp
    scene/scene.cpp
    scene/scene_state.cpp
    scene/seating.cpp
    scene/top_build.cpp
    scene/top_tree.cpp
    scene/transforms.cpp
    scene/traversable.cpp)
add_library(tetray::core ALIAS tetray_core)
tetray_configure(tetray_core)
# The public headers use std::array in functions that kernels may call.
target_compile_options(tetray_core INTERFACE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--expt-relaxed-constexpr>)
target_link_libraries(tetray_core PRIVATE Eigen3::Eigen glm::glm-header-only hwy::hwy meshoptimizer::meshoptimizer
    nanoflann::nanoflann)

# What users' own CUDA kernels call: see traversable.h.
if(TETRAY_HAS_CUDA)
    add_library(tetray_device STATIC device/cuda/traversable.cu)
    add_library(tetray::device ALIAS tetray_device)
    tetray_configure(tetray_device)
    set_target_properties(tetray_device PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
    target_link_libraries(tetray_device PUBLIC tetray::core)
endif()

# Compiles the CPU's kernels for one instruction set. They are optimised in every build type: see kernels.cpp.
function(tetray_add_cpu_kernels name)
    set(target tetray_${name}_kernels)
    add_library(${target} OBJECT device/cpu/kernels.cpp)
    tetray_configure(${target})
    target_link_libraries(${target} PRIVATE hwy::hwy)
    target_compile_definitions(${target} PRIVATE TETRAY_KERNELS=${name}_kernels HWY_COMPILE_ONLY_STATIC)
    target_compile_options(${target} PRIVATE -O3 -fno-trapping-math ${ARGN})
    target_sources(tetray_core PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

if(TETRAY_WIDE_KERNELS AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_definitions(tetray_core PRIVATE TETRAY_WIDE_KERNELS)
    tetray_add_cpu_kernels(baseline -march=x86-64)
    tetray_add_cpu_kernels(avx2 -march=x86-64-v3 -maes -mpclmul)
    tetray_add_cpu_kernels(avx512 -march=x86-64-v4 -maes -mpclmul -mprefer-vector-width=256)
else()
    tetray_add_cpu_kernels(baseline)
endif()
