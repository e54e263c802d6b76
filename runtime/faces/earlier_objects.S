// Object files that were compiled against earlier headers call these, and expect other structures or another meaning.
// A link that takes this member of the archive fails, even that of a shared library, with this symbol for its message.
  .hidden an_object_file_is_from_an_earlier_wavecc__compile_it_again
  .data
  .quad an_object_file_is_from_an_earlier_wavecc__compile_it_again

.macro retired names:vararg
.irp name, \names
  .globl \name
  .set \name, . - 8
.endr
.endm

retired cuDeviceTotalMem, cuDevicePrimaryCtxRelease, cuDevicePrimaryCtxReset, cuCtxCreate, cuCtxDestroy
retired cuCtxPushCurrent, cuCtxPopCurrent, cuModuleGetGlobal, cuMemGetInfo, cuMemAlloc, cuMemAllocPitch, cuMemFree
retired cuMemGetAddressRange, cuMemAllocHost, cuMemHostRegister, cuMemHostGetDevicePointer, cuMemcpyHtoD
retired cuMemcpyDtoH, cuMemcpyDtoD, cuMemcpy2D, cuMemcpyHtoDAsync, cuMemcpyDtoHAsync, cuMemcpyDtoDAsync
retired cuMemcpy2DAsync, cuMemsetD8, cuMemsetD16, cuMemsetD32, cuArrayCreate, cuStreamDestroy, cuEventDestroy
retired cudaChooseDevice, cudaFuncGetAttributes, cudaGetDeviceProperties, cudaGraphAddMemAllocNode
retired cudaStreamGetCaptureInfo, __wavecc_use_per_thread_default_stream, __wavecc_create_program, cublasCreate
retired cublasDestroy, cublasGetVersion, cublasSetStream, cublasGetStream, cublasSetPointerMode, cublasGetPointerMode
retired cublasSetWorkspace, cublasIsamax, cublasIsamin, cublasSasum, cublasSnrm2, cublasSdot, cublasSscal
retired cublasSaxpy, cublasScopy, cublasSswap, cublasSrot, cublasSgemv, cublasSger, cublasSgemm, cublasStrsm
retired cublasIdamax, cublasIdamin, cublasDasum, cublasDnrm2, cublasDdot, cublasDscal, cublasDaxpy, cublasDcopy
retired cublasDswap, cublasDrot, cublasDgemv, cublasDger, cublasDgemm, cublasDtrsm

  .section .note.GNU-stack, "", %progbits
