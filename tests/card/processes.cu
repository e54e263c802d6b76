// What two processes share, beyond the recorded program. Each scenario forks before it uses a GPU.
#include <cuda.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scenario.h"

namespace {

int channel = -1;

template <typename Message>
void say(const Message& message) {
  EXPECT(send(channel, &message, sizeof message, 0) == sizeof message);
}

template <typename Message>
Message hear() {
  Message message = {};
  EXPECT(recv(channel, &message, sizeof message, MSG_WAITALL) == sizeof message);
  return message;
}

// Gives the child's status.
int in_two_processes(void (*parent)(), void (*child)()) {
  int ends[2] = {};
  EXPECT(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  const pid_t process = fork();
  channel = ends[process == 0];
  close(ends[process != 0]);
  if (process == 0) {
    child();
    std::exit(0);
  }
  parent();
  int status = 0;
  EXPECT(waitpid(process, &status, 0) == process);
  return status;
}

cudaEvent_t share_an_event() {
  cudaEvent_t event = nullptr;
  cudaIpcEventHandle_t handle = {};
  CUDA(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  CUDA(cudaIpcGetEventHandle(&handle, event));
  say(handle);
  return event;
}

cudaEvent_t open_an_event() {
  CUevent event = nullptr;
  CUDA(cudaFree(nullptr));
  EXPECT(cuIpcOpenEventHandle(&event, hear<CUipcEventHandle>()) == CUDA_SUCCESS);
  return event;
}

void hold_stream_until_told() {
  CUDA(cudaLaunchHostFunc(nullptr, [](void*) { hear<bool>(); }, nullptr));
}

__global__ void raise_to(int* counter, int least) { atomicMax(counter, least + static_cast<int>(threadIdx.x)); }

void memory_of_another_gpu() {
  const auto owner = [] {
    int* counter = nullptr;
    CUipcMemHandle handle = {};
    CUDA(cudaSetDevice(1));
    CUDA(cudaMalloc(&counter, sizeof(int)));
    CUDA(cudaMemset(counter, 0, sizeof(int)));
    EXPECT(cuIpcGetMemHandle(&handle, reinterpret_cast<CUdeviceptr>(counter)) == CUDA_SUCCESS);
    say(handle);
    hear<bool>();
    int value = 0;
    CUDA(cudaMemcpy(&value, counter, sizeof value, cudaMemcpyDeviceToHost));
    EXPECT(value == 131);
  };
  const auto user = [] {
    CUdeviceptr counter = 0;
    CUDA(cudaFree(nullptr));
    EXPECT(cuIpcOpenMemHandle(&counter, hear<CUipcMemHandle>(), CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS) == CUDA_SUCCESS);
    raise_to<<<1, 32>>>(reinterpret_cast<int*>(counter), 100);
    int value = 0;
    EXPECT(cuMemcpyDtoH(&value, counter, sizeof value) == CUDA_SUCCESS && value == 131);
    EXPECT(cuIpcCloseMemHandle(counter) == CUDA_SUCCESS);
    EXPECT(cuIpcCloseMemHandle(counter) == CUDA_ERROR_INVALID_VALUE);
    say(true);
  };
  EXPECT(in_two_processes(owner, user) == 0);
}

void memory_that_is_gone() {
  const auto owner = [] {
    constexpr size_t kUnpooled = 4 << 20;
    void* memory = nullptr;
    cudaIpcMemHandle_t handles[2] = {};
    for (cudaIpcMemHandle_t& handle : handles) {
      CUDA(cudaFree(memory));
      CUDA(cudaMalloc(&memory, kUnpooled));
      CUDA(cudaIpcGetMemHandle(&handle, memory));
    }
    say(handles[0]);
    hear<bool>();
  };
  const auto user = [] {
    void* memory = nullptr;
    EXPECT(cudaIpcOpenMemHandle(&memory, hear<cudaIpcMemHandle_t>(), cudaIpcMemLazyEnablePeerAccess) ==
           cudaErrorMapBufferObjectFailed);
    say(true);
  };
  EXPECT(in_two_processes(owner, user) == 0);
}

void asking_holds_nothing_up() {
  const auto recorder = [] {
    cudaEvent_t event = share_an_event();
    for (int record = 0; record < 3000; ++record) CUDA(cudaEventRecord(event));
    hold_stream_until_told();
    CUDA(cudaEventRecord(event));
    say(true);
    CUDA(cudaDeviceSynchronize());
  };
  const auto asker = [] {
    cudaEvent_t event = open_an_event();
    hear<bool>();
    EXPECT(cudaEventQuery(event) == cudaErrorNotReady);
    CUDA(cudaDeviceSynchronize());
    say(true);
    CUDA(cudaEventSynchronize(event));
    CUDA(cudaEventQuery(event));
  };
  EXPECT(in_two_processes(recorder, asker) == 0);
}

void a_recorder_that_dies() {
  const auto waiter = [] {
    cudaEvent_t event = share_an_event();
    hear<bool>();
    EXPECT(cudaEventSynchronize(event) == cudaErrorLaunchFailure);
  };
  const auto recorder = [] {
    cudaEvent_t event = open_an_event();
    hold_stream_until_told();
    CUDA(cudaEventRecord(event));
    say(true);
    raise(SIGKILL);
  };
  EXPECT(WIFSIGNALED(in_two_processes(waiter, recorder)));
}

}  // namespace

int main(int /*count*/, char** arguments) {
  return run_scenario(arguments[1], {SCENARIO(memory_of_another_gpu), SCENARIO(memory_that_is_gone),
                                     SCENARIO(asking_holds_nothing_up), SCENARIO(a_recorder_that_dies)});
}
