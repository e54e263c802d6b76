/* Compiling at run time needs files of the installation, which a static library has no other way to find. */
#pragma once

/* The source tree, from which wavecc itself is built, has no index and is no installation. */
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__) && __has_include("library.index")
#ifdef __cplusplus
extern "C" {
#endif
__attribute__((weak, visibility("hidden"))) char __wavecc_installed_header[] = __FILE__;
#ifdef __cplusplus
}
#endif
#endif
