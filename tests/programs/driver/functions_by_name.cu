// cuGetProcAddress gives each name's form for the version and the default stream that the caller asks for.
// flags: -lcuda -lnvrtc
#include "steps.h"

void* look_up(const char* name, int version, cuuint64_t flags = 0) {
  void* function = &function;
  CUdriverProcAddressQueryResult status = CUdriverProcAddressQueryResult(9);
  const CUresult result = cuGetProcAddress(name, &function, version, flags, &status);
  printf("%s for %d, flags %d: %d, status %d, found %d\n", name, version, (int)flags, result, status, function != nullptr);
  return function;
}

int main() {
  MUST(((CUresult (*)(unsigned))look_up("cuInit", 2000))(0));
  look_up("cuNoSuchThing", 12000);
  look_up("cuMemAlloc_v2", 12000);
  look_up("cudaMalloc", 12000);
  look_up("cuLibraryLoadData", 11080);
  look_up("cuInit", 99000);
  look_up("cuInit", 12000, 8);
  look_up("cuTensorMapEncodeTiled", 12000);
  STEP(look_up("cuMemAlloc", 3020) == look_up("cuMemAlloc", 12040));
  STEP(look_up("cuMemAlloc", 2000) == look_up("cuMemAlloc", 12040));
  STEP(look_up("cuGraphAddKernelNode", 11080) == look_up("cuGraphAddKernelNode", 12000));
  STEP(look_up("cuMemAlloc", 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) == look_up("cuMemAlloc", 12000));

  CUcontext context;
  STEP(((CUresult (*)(CUcontext*, unsigned, CUdevice))look_up("cuCtxCreate", 11030))(&context, 0, 0));
  STEP(((CUresult (*)(CUcontext*, void*, int, unsigned, CUdevice))look_up("cuCtxCreate", 12040))(&context, nullptr, 0, 0, 0));

  // Only the legacy stream refuses to be captured.
  using Begin = CUresult (*)(CUstream, CUstreamCaptureMode);
  STEP(((Begin)look_up("cuStreamBeginCapture", 12000))(nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL));
  STEP(((Begin)look_up("cuStreamBeginCapture", 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM))(
      nullptr, CU_STREAM_CAPTURE_MODE_GLOBAL));
  CUgraph graph;
  STEP(cuStreamEndCapture(CU_STREAM_PER_THREAD, &graph));

  void* function = nullptr;
  cudaDriverEntryPointQueryResult status;
  int count = 0;
  STEP(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", &function, 12000, cudaEnableDefault, &status));
  STEP(((CUresult (*)(int*))function)(&count));
  STEP(count > 0);
  STEP(cudaGetDriverEntryPointByVersion("cuNoSuchThing", &function, 12000, cudaEnableDefault, &status));
  printf("status %d\n", status);

  const char* text = "";
  for (int code : {0, 1, 2, 3, 201, 209, 400, 500, 700, 709, 801, 12345}) {
    printf("%d", cuGetErrorName(CUresult(code), &text));
    printf(" %s", text ? text : "none");
    cuGetErrorString(CUresult(code), &text);
    printf(": %s\n", text ? text : "none");
  }
}
