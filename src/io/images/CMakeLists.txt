find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg libwebp)

target_sources(tetray_io PRIVATE decode_image.cpp save_png.cpp)
target_link_libraries(tetray_io PRIVATE PNG::PNG ZLIB::ZLIB PkgConfig::image_codecs)
