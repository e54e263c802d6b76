# cmake -C PREFIX/share/wavecc/wavecc.cmake ...
# Gives CMake wavecc as both its CUDA compiler and its toolkit, whichever of the two a project asks for first.
get_filename_component(wavecc_root "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)

# Projects test the compiler's name, and the modules that find a toolkit look for that name.
set(CMAKE_CUDA_COMPILER "${wavecc_root}/nvcc-bin/nvcc" CACHE FILEPATH "" FORCE)
set(CUDAToolkit_NVCC_EXECUTABLE "${CMAKE_CUDA_COMPILER}" CACHE FILEPATH "" FORCE)
set(CUDAToolkit_ROOT "${wavecc_root}" CACHE PATH "" FORCE)
set(CUDA_NVCC_EXECUTABLE "${CMAKE_CUDA_COMPILER}" CACHE FILEPATH "" FORCE)
set(CUDA_TOOLKIT_ROOT_DIR "${wavecc_root}" CACHE PATH "" FORCE)

# CMake would go on to search the system for a library that wavecc lacks, and might find NVIDIA's.
foreach(name cublas cublasLt cufft cufftw cuFile cuFile_rdma culibos cupti curand cusolver cusparse nppc nppial nppicc
             nppicom nppidei nppif nppig nppim nppist nppisu nppitc npps nvfatbin nvgraph nvJitLink nvjpeg nvptxcompiler
             nvrtc nvrtc_builtins)
  foreach(library ${name} ${name}_static)
    if(EXISTS "${wavecc_root}/lib/lib${library}.a")
      set(CUDA_${library}_LIBRARY "${wavecc_root}/lib/lib${library}.a" CACHE FILEPATH "" FORCE)
    else()
      set(CUDA_${library}_LIBRARY "" CACHE FILEPATH "wavecc has none" FORCE)
    endif()
  endforeach()
endforeach()

# Projects use these where they find them, and NVIDIA's are the only ones that there are.
foreach(package NCCL CUDNN cuDNN)
  set(CMAKE_DISABLE_FIND_PACKAGE_${package} ON CACHE BOOL "wavecc has none")
endforeach()

# find_package searches beside each folder on PATH, where NVIDIA's toolkit would offer its Thrust before the system's.
string(REPLACE ":" ";" wavecc_toolkits "$ENV{PATH}")
list(FILTER wavecc_toolkits INCLUDE REGEX "/cuda(-[0-9.]+)?/bin/?$")
list(TRANSFORM wavecc_toolkits REPLACE "/bin/?$" "")
set(CMAKE_IGNORE_PREFIX_PATH "${wavecc_toolkits}" CACHE STRING "")

# Plain C++ files that include Thrust expect the runtime's headers beside it, as they are in NVIDIA's toolkit.
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES "${wavecc_root}/include" CACHE STRING "")
