find_package(CLI11 REQUIRED)
find_package(embree 4.4 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(tetray-bench
    crowd_workload.cpp
    embree_contender.cpp
    embree_instances.cpp
    embree_meshes.cpp
    embree_swarm.cpp
    embree_trace.cpp
    flight.cpp
    heat_map.cpp
    kernels.cu
    main.cpp
    race.cpp
    report.cpp
    skin.cpp
    tetray_contender.cpp
    wander.cpp
    workload.cpp)
tetray_configure(tetray-bench)
target_link_libraries(tetray-bench PRIVATE tetray::io CLI11::CLI11 embree nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp report.cpp PROPERTIES COMPILE_OPTIONS -O1)

# A run fails if Embree's hits differ from Tetray's, so small runs serve as tests.
if(TETRAY_TESTS)
    foreach(name IN ITEMS grass forest sensor bounce creatures swarm)
        add_test(NAME Benchmark.AgreesWithEmbree/${name}
            COMMAND tetray-bench ${name} --scale 0.004 --size 160x90 --frames 1)
    endforeach()
    foreach(name IN ITEMS mannequiny MorphStressTest)
        add_test(NAME Benchmark.AgreesWithEmbree/crowd_${name}
            COMMAND sh -c [[test -n "$TETRAY_TEST_ASSETS" || exit 77
                exec "$0" crowd --model "$TETRAY_TEST_ASSETS/$1" --scale 0.004 --size 160x90 --frames 1]]
                $<TARGET_FILE:tetray-bench> characters/${name}.glb)
        set_tests_properties(Benchmark.AgreesWithEmbree/crowd_${name} PROPERTIES SKIP_RETURN_CODE 77)
    endforeach()
endif()
