tetray_add_test(tetray-c-tests
    SOURCES error_test.cpp model_test.cpp parity_test.cpp
    LIBRARIES tetray::c tetray::io)
target_sources(tetray-c-tests PRIVATE from_c.c)
set_target_properties(tetray-c-tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
set_source_files_properties(from_c.c PROPERTIES COMPILE_OPTIONS "-pedantic-errors;-Wall;-Wextra;-Wstrict-prototypes")

add_test(NAME CLibrary.ExportsWhatItDeclaresAndNothingElse
    COMMAND bash -c [[diff <("$0" --dynamic --defined-only --format=posix "$1" | cut -d' ' -f1 | sort) \
        <(grep --no-filename --only-matching --perl-regexp '\btetray_\w+(?=\()' "$2"/*.h | sort)]]
        ${CMAKE_NM} $<TARGET_FILE:tetray_c> ${PROJECT_SOURCE_DIR}/include/tetray/c)

# Gives the figures in docs/c-api.md.
add_executable(tetray-c-overhead EXCLUDE_FROM_ALL overhead.cpp)
tetray_configure(tetray-c-overhead)
target_include_directories(tetray-c-overhead PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(tetray-c-overhead PRIVATE tetray::c tetray::core)
