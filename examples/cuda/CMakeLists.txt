add_executable(rain-cuda rain.cu)
target_link_libraries(rain-cuda PRIVATE tetray::device)
set_target_properties(rain-cuda PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_STANDARD 20)
