// A capture in global mode forbids allocation on every thread that has not relaxed its own mode.
#include <cstdio>
#include <thread>

int allocate_elsewhere(cudaStreamCaptureMode mode) {
  int code = -1;
  std::thread([&] {
    void* memory;
    cudaThreadExchangeStreamCaptureMode(&mode);
    code = cudaMalloc(&memory, 16);
  }).join();
  return code;
}

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  const cudaStreamCaptureMode modes[] = {cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal,
                                         cudaStreamCaptureModeRelaxed};
  for (cudaStreamCaptureMode capture : modes) {
    for (cudaStreamCaptureMode thread : modes) {
      cudaGraph_t graph;
      cudaStreamBeginCapture(stream, capture);
      const int code = allocate_elsewhere(thread);
      printf("capture %d, thread %d: %d, end %d\n", capture, thread, code, cudaStreamEndCapture(stream, &graph));
    }
    cudaGraph_t graph;
    cudaStreamBeginCapture(stream, capture);
    const int code = cudaDeviceSynchronize();
    printf("capture %d, device wait: %d, end %d\n", capture, code, cudaStreamEndCapture(stream, &graph));
  }
}
