tetray_add_test(render_tests
    SOURCES camera_test.cpp lighting_test.cpp meadow_test.cpp picture_test.cpp
    LIBRARIES tetray::io)
