tetray_add_test(tetray-io-tests
    SOURCES image_test.cpp
    LIBRARIES tetray::io PkgConfig::image_codecs)
find_package(PNG REQUIRED)
target_link_libraries(tetray-io-tests PRIVATE PNG::PNG)
