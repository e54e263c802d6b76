cmake_minimum_required(VERSION 3.20)
project(example LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(scale STATIC scale.cu)
add_executable(app kernel.cu main.cpp)
set_target_properties(scale app PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_STANDARD 17)
target_compile_options(app PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda -lineinfo>)
target_link_libraries(app PRIVATE scale CUDA::cudart)
