// Device memory and events that two processes share. The program starts itself again as the second.
// It was recorded by a plain run, as memcheck takes memory from another process for a wild address.
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <initializer_list>

constexpr int kSmall = 1000, kLarge = 3 << 18, kChannel = 100;

struct Handles {
  cudaIpcMemHandle_t small, large;
  cudaIpcEventHandle_t event;
};

void show(const char* what, cudaError_t error) {
  printf("%s: %s\n", what, cudaGetErrorName(error));
  fflush(stdout);
  cudaGetLastError();
}

__global__ void step(int* data, int factor) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  data[index] = data[index] * factor + index;
}
__global__ void largest(int* result, const int* data) { atomicMax(result, data[threadIdx.x]); }

void show_ends(const char* what, const int* data, int count) {
  int ends[2];
  cudaMemcpy(&ends[0], data, sizeof(int), cudaMemcpyDeviceToHost);
  cudaMemcpy(&ends[1], data + count - 1, sizeof(int), cudaMemcpyDeviceToHost);
  printf("%s: %d %d\n", what, ends[0], ends[1]);
  fflush(stdout);
}

void give_turn(int channel) { send(channel, "", 1, 0); }
void await_turn(int channel) {
  char nothing;
  recv(channel, &nothing, 1, 0);
}

// Holds the stream up, so that a wait which ended too soon would see old data.
void dawdle(cudaStream_t stream) {
  cudaLaunchHostFunc(stream, [](void*) { usleep(100'000); }, nullptr);
}

int second() {
  Handles handles;
  recv(kChannel, &handles, sizeof handles, MSG_WAITALL);
  int *small, *again, *large;
  cudaEvent_t event;
  show("open", cudaIpcOpenMemHandle((void**)&small, handles.small, cudaIpcMemLazyEnablePeerAccess));
  show("open again", cudaIpcOpenMemHandle((void**)&again, handles.small, cudaIpcMemLazyEnablePeerAccess));
  printf("same address: %d\n", again == small);
  show("close once", cudaIpcCloseMemHandle(again));
  show("open large", cudaIpcOpenMemHandle((void**)&large, handles.large, cudaIpcMemLazyEnablePeerAccess));
  show("open event", cudaIpcOpenEventHandle(&event, handles.event));
  cudaPointerAttributes attributes;
  cudaPointerGetAttributes(&attributes, large + 5);
  printf("on the device: %d\n", attributes.type == cudaMemoryTypeDevice);
  fflush(stdout);

  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamWaitEvent(stream, event);
  step<<<kSmall / 100, 100, 0, stream>>>(small, 3);
  dawdle(stream);
  largest<<<1, 100, 0, stream>>>(large, small + kSmall - 100);
  cudaMemsetAsync(large + kLarge - 1, 2, sizeof(int), stream);
  cudaEventRecord(event, stream);
  give_turn(kChannel);
  await_turn(kChannel);

  show("close", cudaIpcCloseMemHandle(small));
  show("close large", cudaIpcCloseMemHandle(large));
  show("destroy", cudaEventDestroy(event));
  cudaStreamDestroy(stream);
  return 0;
}

int main(int count, char** arguments) {
  if (count > 1) return second();
  int *before, *small, *large, *managed;
  cudaMalloc(&before, 100);
  cudaMalloc(&small, kSmall * sizeof(int));
  cudaMalloc(&large, kLarge * sizeof(int));
  cudaMallocManaged(&managed, 4);
  cudaMemset(small, 0, kSmall * sizeof(int));
  cudaMemset(large, 0, kLarge * sizeof(int));
  step<<<kSmall / 100, 100>>>(small, 1);

  Handles handles;
  cudaEvent_t event, plain, opened_event;
  void* opened;
  show("timed", cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  show("untimed", cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
  cudaEventCreateWithFlags(&plain, cudaEventDisableTiming);
  show("plain event", cudaIpcGetEventHandle(&handles.event, plain));
  show("event", cudaIpcGetEventHandle(&handles.event, event));
  show("own event", cudaIpcOpenEventHandle(&opened_event, handles.event));
  show("host memory", cudaIpcGetMemHandle(&handles.small, &count));
  show("managed memory", cudaIpcGetMemHandle(&handles.small, managed));
  show("small", cudaIpcGetMemHandle(&handles.small, small));
  show("within large", cudaIpcGetMemHandle(&handles.large, large + 1000));
  show("own memory", cudaIpcOpenMemHandle(&opened, handles.small, cudaIpcMemLazyEnablePeerAccess));
  show("no handle", cudaIpcOpenMemHandle(&opened, {}, cudaIpcMemLazyEnablePeerAccess));
  show("close own", cudaIpcCloseMemHandle(small));
  show("never recorded", cudaEventQuery(event));

  int ends[2];
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], kChannel);
  char* command[] = {arguments[0], (char*)"second", nullptr};
  pid_t child;
  posix_spawn(&child, "/proc/self/exe", &actions, nullptr, command, environ);
  close(ends[1]);

  dawdle(nullptr);
  step<<<kSmall / 100, 100>>>(small, 2);
  cudaEventRecord(event);
  send(ends[0], &handles, sizeof handles, 0);
  await_turn(ends[0]);
  show("wait", cudaEventSynchronize(event));
  show_ends("small", small, kSmall);
  show_ends("large", large, kLarge);
  give_turn(ends[0]);
  int status = -1;
  waitpid(child, &status, 0);
  printf("status %d\n", status);
  for (int* memory : {before, small, large, managed}) cudaFree(memory);
  cudaEventDestroy(event);
  cudaEventDestroy(plain);
}
