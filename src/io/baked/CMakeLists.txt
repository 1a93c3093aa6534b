find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)

target_sources(tetray_io PRIVATE baked_file.cpp check_bakes.cpp container.cpp)
target_link_libraries(tetray_io PRIVATE PkgConfig::xxhash)
