// NVIDIA's libraries bring NVIDIA's runtime, which knows none of our pointers, so no program may link them beside ours.
// No linker has a way to say "this must stay undefined". But GNU ld and gold stop when a reference to a thread-local
// variable meets a function, and they name both files. The archive's member is therefore named with the message.
  .text
  .globl __wavecc_refuse_foreign_libraries
  .hidden __wavecc_refuse_foreign_libraries
__wavecc_refuse_foreign_libraries:
  .quad 0

// One function from each library, which wavecc's own never define.
.irp name, __cudaRegisterFatBinary, cudbgGetAPI, cublasGetCudartVersion, cublasLtGetCudartVersion, nvrtcGetOptiXIR, \
           cufftXtSetWorkAreaPolicy, curandGeneratePoissonMethod, cusolverRfBatchZeroPivot, cusparseLoggerOpenFile, \
           cudnnGetCudartVersion
  .weak \name
  .hidden \name
  .type \name, %tls_object
  .reloc __wavecc_refuse_foreign_libraries, BFD_RELOC_NONE, \name
.endr

  .section .note.GNU-stack, "", %progbits
