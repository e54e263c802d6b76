// Streams, events and graphs. A gate holds a stream back, so that nothing here depends on timing.
#include <gmock/gmock.h>

#include <future>

#include "tests/runtime/program.h"

namespace wavecc::testing {
namespace {

using Streams = ProgramTest;
using Graphs = ProgramTest;

class Gate {
 public:
  explicit Gate(cudaStream_t stream) {
    const auto wait = [](void* opened) {
      std::unique_ptr<std::future<void>>(static_cast<std::future<void>*>(opened))->wait();
    };
    EXPECT_CUDA(cudaLaunchHostFunc(stream, wait, new std::future<void>(opening_.get_future())));
  }

  void open() { opening_.set_value(); }

 private:
  std::promise<void> opening_;
};

TEST_F(Streams, TheLegacyStreamOrdersBlockingStreamsOnly) {
  unsigned* value = upload({1, 1});
  cudaStream_t blocking = new_stream();
  cudaStream_t free = new_stream(cudaStreamNonBlocking);
  Gate gate(blocking);
  ASSERT_CUDA(launch("step", {.stream = blocking}, value, 2u));
  ASSERT_CUDA(launch("step", {}, value, 10u));
  ASSERT_CUDA(launch("step", {.stream = new_stream()}, value, 100u));
  ASSERT_CUDA(launch("step", {.stream = free}, value + 1, 5u));
  ASSERT_CUDA(cudaStreamSynchronize(free));
  EXPECT_EQ(cudaStreamQuery(nullptr), cudaErrorNotReady);
  EXPECT_CUDA(cudaGetLastError());
  gate.open();
  EXPECT_THAT(download(value, 2), ::testing::ElementsAre(3101, 6));
}

TEST_F(Streams, AWaitRefersToTheRecordBeforeIt) {
  unsigned* value = upload({1});
  cudaStream_t first = new_stream(cudaStreamNonBlocking);
  cudaStream_t second = new_stream(cudaStreamNonBlocking);
  cudaEvent_t start = new_event();
  cudaEvent_t event = new_event();
  ASSERT_CUDA(cudaEventRecord(start, first));
  Gate gate(first);
  ASSERT_CUDA(launch("step", {.stream = first}, value, 2u));
  ASSERT_CUDA(cudaEventRecord(event, first));
  ASSERT_CUDA(cudaStreamWaitEvent(second, event));
  ASSERT_CUDA(launch("step", {.stream = second}, value, 10u));
  ASSERT_CUDA(cudaEventRecord(event, second));
  ASSERT_CUDA(cudaStreamDestroy(first));
  float milliseconds = -1;
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, start, event), cudaErrorNotReady);
  gate.open();
  ASSERT_CUDA(cudaEventSynchronize(event));
  ASSERT_CUDA(cudaEventElapsedTime(&milliseconds, start, event));
  EXPECT_GE(milliseconds, 0);
  EXPECT_EQ(read(value), 31u);
  EXPECT_EQ(cudaStreamQuery(first), cudaErrorInvalidResourceHandle);
}

TEST_F(Streams, APageableSourceMayBeReusedAtOnce) {
  unsigned* value = upload({0});
  cudaStream_t stream = new_stream();
  Gate gate(stream);
  unsigned source = 7;
  ASSERT_CUDA(cudaMemcpyAsync(value, &source, sizeof source, cudaMemcpyHostToDevice, stream));
  source = 8;
  gate.open();
  EXPECT_EQ(read(value), source - 1);
}

TEST_F(Streams, ASynchronousCopyReadsWhatAnEarlierCallbackWrote) {
  unsigned* value = upload({0});
  unsigned source = 0;
  ASSERT_CUDA(launch("step", {}, value, 1u));
  ASSERT_CUDA(cudaLaunchHostFunc(new_stream(), [](void* word) { *static_cast<unsigned*>(word) = 7; }, &source));
  ASSERT_CUDA(cudaMemcpy(value, &source, sizeof source, cudaMemcpyHostToDevice));
  EXPECT_EQ(read(value), 7u);
}

TEST_F(Streams, AStreamOrAnEventWithNothingLeftIsReadyAtTheFirstAsking) {
  unsigned* value = upload({0});
  cudaStream_t stream = new_stream(cudaStreamNonBlocking);
  cudaEvent_t event = new_event();
  ASSERT_CUDA(launch("step", {.stream = stream}, value, 1u));
  ASSERT_CUDA(cudaStreamSynchronize(stream));
  ASSERT_CUDA(cudaEventRecord(event, stream));
  EXPECT_CUDA(cudaEventQuery(event));
  EXPECT_CUDA(cudaStreamQuery(stream));
}

TEST_F(Streams, MemoryFreedInAStreamIsNotReusedEarly) {
  cudaStream_t stream = new_stream();
  void* first = nullptr;
  void* second = nullptr;
  Gate gate(stream);
  ASSERT_CUDA(cudaMallocAsync(&first, 64, stream));
  ASSERT_CUDA(cudaFreeAsync(first, stream));
  ASSERT_CUDA(cudaMalloc(&second, 64));
  EXPECT_NE(first, second);
}

TEST_F(Graphs, CaptureForksJoinsAndReplaysWithItsOwnMemory) {
  unsigned* value = upload({1});
  cudaStream_t origin = new_stream();
  cudaStream_t side = new_stream();
  cudaEvent_t event = new_event();
  unsigned* temporary = nullptr;
  ASSERT_CUDA(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  ASSERT_CUDA(cudaMallocAsync(&temporary, 4, origin));
  ASSERT_CUDA(cudaEventRecord(event, origin));
  ASSERT_CUDA(cudaStreamWaitEvent(side, event));
  ASSERT_CUDA(cudaMemcpyAsync(temporary, value, 4, cudaMemcpyDefault, side));
  ASSERT_CUDA(launch("step", {.stream = side}, temporary, 10u));
  ASSERT_CUDA(cudaEventRecord(event, side));
  ASSERT_CUDA(cudaStreamWaitEvent(origin, event));
  ASSERT_CUDA(launch("copy", {.stream = origin}, value, temporary));
  ASSERT_CUDA(cudaFreeAsync(temporary, origin));
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
  ASSERT_CUDA(cudaStreamEndCapture(origin, &graph));
  ASSERT_CUDA(cudaGraphInstantiate(&exec, graph));
  ASSERT_CUDA(cudaGraphDestroy(graph));
  EXPECT_EQ(read(value), 1u);
  for (cudaStream_t stream : {origin, side, origin}) ASSERT_CUDA(cudaGraphLaunch(exec, stream));
  EXPECT_EQ(read(value), 1111u);
  EXPECT_CUDA(cudaGraphExecDestroy(exec));
}

TEST_F(Graphs, ACopyFromMemoryThatHasBeenFreedIsAFault) {
  constexpr size_t kBytes = 4 << 20;
  void* device = nullptr;
  void* pinned = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
  cudaStream_t stream = new_stream();
  ASSERT_CUDA(cudaMalloc(&device, kBytes));
  ASSERT_CUDA(cudaMallocHost(&pinned, kBytes));
  ASSERT_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  ASSERT_CUDA(cudaMemcpyAsync(pinned, device, kBytes, cudaMemcpyDefault, stream));
  ASSERT_CUDA(cudaStreamEndCapture(stream, &graph));
  ASSERT_CUDA(cudaGraphInstantiate(&exec, graph));
  ASSERT_CUDA(cudaFree(device));
  ASSERT_CUDA(cudaGraphLaunch(exec, stream));
  EXPECT_EQ(cudaStreamSynchronize(stream), cudaErrorIllegalAddress);
}

TEST_F(Graphs, MisusedCapturesEndWithCudasErrors) {
  cudaStream_t origin = new_stream();
  cudaStream_t side = new_stream();
  cudaEvent_t event = new_event();
  cudaGraph_t graph = nullptr;
  EXPECT_EQ(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal), cudaErrorStreamCaptureUnsupported);
  EXPECT_EQ(cudaStreamEndCapture(origin, &graph), cudaErrorIllegalState);

  ASSERT_CUDA(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  EXPECT_EQ(launch("bounded", {}), cudaErrorStreamCaptureImplicit);
  EXPECT_EQ(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureInvalidated);
  cudaGetLastError();

  void* memory = nullptr;
  ASSERT_CUDA(cudaStreamBeginCapture(origin, cudaStreamCaptureModeRelaxed));
  EXPECT_CUDA(cudaMalloc(&memory, 4));
  EXPECT_CUDA(cudaStreamEndCapture(origin, &graph));
  ASSERT_CUDA(cudaStreamBeginCapture(origin, cudaStreamCaptureModeThreadLocal));
  EXPECT_EQ(cudaMalloc(&memory, 4), cudaErrorStreamCaptureUnsupported);
  EXPECT_EQ(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureInvalidated);
  cudaGetLastError();

  ASSERT_CUDA(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
  ASSERT_CUDA(cudaEventRecord(event, origin));
  ASSERT_CUDA(cudaStreamWaitEvent(side, event));
  ASSERT_CUDA(launch("bounded", {.stream = side}));
  EXPECT_EQ(cudaStreamEndCapture(origin, &graph), cudaErrorStreamCaptureUnjoined);
  EXPECT_CUDA(cudaStreamSynchronize(side));
}

TEST_F(Graphs, EdgesDecideTheOrderAndParametersCanChange) {
  unsigned* value = upload({0});
  unsigned factor = 10;
  void* arguments[] = {static_cast<void*>(&value), &factor};
  cudaKernelNodeParams step = {const_cast<void*>(stub("step")), 1, 1, 0, arguments, nullptr};
  const cudaMemsetParams fill = {value, 0, 7, 4, 1, 1};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t kernel = nullptr;
  cudaGraphNode_t memset = nullptr;
  cudaGraphExec_t exec = nullptr;
  ASSERT_CUDA(cudaGraphCreate(&graph, 0));
  ASSERT_CUDA(cudaGraphAddKernelNode(&kernel, graph, nullptr, 0, &step));
  ASSERT_CUDA(cudaGraphAddMemsetNode(&memset, graph, nullptr, 0, &fill));
  ASSERT_CUDA(cudaGraphAddDependencies(graph, &memset, &kernel, 1));
  ASSERT_CUDA(cudaGraphInstantiate(&exec, graph));
  const auto run = [&] {
    EXPECT_CUDA(cudaGraphLaunch(exec, nullptr));
    return read(value);
  };
  EXPECT_EQ(run(), 71u);
  factor = 100;
  ASSERT_CUDA(cudaGraphExecKernelNodeSetParams(exec, kernel, &step));
  EXPECT_EQ(run(), 701u);

  cudaGraph_t clone = nullptr;
  cudaGraphExecUpdateResultInfo info = {};
  ASSERT_CUDA(cudaGraphClone(&clone, graph));
  ASSERT_CUDA(cudaGraphExecUpdate(exec, clone, &info));
  EXPECT_EQ(run(), 71u);
  ASSERT_CUDA(cudaGraphKernelNodeGetParams(kernel, &step));
  EXPECT_EQ(*static_cast<unsigned*>(step.kernelParams[1]), 10u);

  ASSERT_CUDA(cudaGraphAddDependencies(graph, &kernel, &memset, nullptr, 1));
  EXPECT_EQ(cudaGraphExecUpdate(exec, graph, &info), cudaErrorInvalidValue);
  ASSERT_CUDA(cudaGraphDestroyNode(memset));
  EXPECT_EQ(cudaGraphExecUpdate(exec, graph, &info), cudaErrorGraphExecUpdateFailure);
  EXPECT_EQ(info.result, cudaGraphExecUpdateErrorTopologyChanged);
}

}  // namespace
}  // namespace wavecc::testing
