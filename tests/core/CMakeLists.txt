tetray_add_test(tetray-core-tests
    SOURCES accuracy_test.cpp animation_test.cpp bake_test.cpp detail_test.cpp fitting_test.cpp fixtures.cpp
        oracle.cpp posed_geometry_test.cpp query_test.cpp ray_order_test.cpp rigs.cpp scene_test.cpp
        surface_test.cpp batch_test.cpp point_test.cpp
        async_test.cpp commit_test.cpp large_world_test.cpp living_test.cpp time_test.cpp watertight_test.cpp
    LIBRARIES tetray::io Eigen3::Eigen hwy::hwy)

if(TETRAY_HAS_CUDA)
    tetray_add_test(tetray-kernel-tests SOURCES fixtures.cpp kernel_test.cu LIBRARIES tetray::device)
    set_target_properties(tetray-kernel-tests PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
endif()

# For `./run test-threads`; the tests above include these.
add_executable(tetray-thread-tests EXCLUDE_FROM_ALL async_test.cpp fixtures.cpp without_workers.cpp)
tetray_configure(tetray-thread-tests)
target_include_directories(tetray-thread-tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tetray-thread-tests PRIVATE tetray::core GTest::gmock)

# Code built for a wide instruction set must not be shared with the rest: see device/cpu/kernels.cpp.
foreach(name IN ITEMS avx2 avx512)
    if(TARGET tetray_${name}_kernels)
        add_test(NAME Kernels.ShareNoCode/${name}
            COMMAND ${CMAKE_NM} --defined-only --demangle $<TARGET_OBJECTS:tetray_${name}_kernels>)
        set_tests_properties(Kernels.ShareNoCode/${name} PROPERTIES FAIL_REGULAR_EXPRESSION "[0-9a-f] [TW] ")
    endif()
endforeach()
