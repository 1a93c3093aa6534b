# Only pip's builds read this. They also take assimp 5.4.3, since builds of 6 need a newer libstdc++ than many
# systems have.
find_package(assimp 6 CONFIG QUIET)
if(NOT assimp_FOUND)
    find_package(assimp 5.4 CONFIG QUIET)
endif()
