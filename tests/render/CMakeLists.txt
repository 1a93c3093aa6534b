tetray_add_test(tetray-render-tests
    SOURCES
        camera_test.cpp frame_test.cpp lighting_test.cpp meadow_test.cpp picture_test.cpp
        sensors_test.cpp skinned_creature_test.cpp
    LIBRARIES tetray::io)
