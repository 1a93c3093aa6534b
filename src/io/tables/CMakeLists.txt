target_sources(tetray_io PRIVATE
    beam_table.cpp hit_table.cpp npy.cpp ray_layout.cpp ray_table.cpp ray_text.cpp text_table.cpp)
