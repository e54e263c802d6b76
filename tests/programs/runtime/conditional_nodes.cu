// Conditional nodes of graphs, and nodes that cudaGraphNodeParams describes.
// flags: -lcuda
#include <cuda.h>

#include <cstdio>

typedef cudaGraphConditionalHandle Handle;

// Each `note` adds a digit.
__device__ unsigned long long trail;
__device__ unsigned input;

__global__ void note(Handle, unsigned digit) { trail = 16 * trail + digit; }
__global__ void set(Handle handle, unsigned value) { cudaGraphSetConditional(handle, value); }
__global__ void set_from_input(Handle handle, unsigned) { cudaGraphSetConditional(handle, input); }
__global__ void count_down(Handle handle, unsigned) { cudaGraphSetConditional(handle, --input); }

#define SHOW(call) printf("  %s: %d\n", #call, (int)(call))

// Adds nodes one after another.
struct Chain {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t last = nullptr;
  cudaGraph_t* bodies = nullptr;

  Chain() { cudaGraphCreate(&graph, 0); }
  Chain(cudaGraph_t body) : graph(body) {}

  Handle handle(unsigned value = 0, unsigned flags = cudaGraphCondAssignDefault) {
    Handle made = 0;
    cudaGraphConditionalHandleCreate(&made, graph, value, flags);
    return made;
  }
  cudaError_t add(cudaGraphNodeParams& parameters) {
    cudaGraphNode_t node;
    const cudaError_t error = cudaGraphAddNode(&node, graph, last ? &last : nullptr, nullptr, last != nullptr, &parameters);
    if (error == cudaSuccess) last = node;
    return error;
  }
  // With an instance, changes the last node there.
  Chain& launch(void (*kernel)(Handle, unsigned), Handle handle, unsigned value, cudaGraphExec_t instance = nullptr) {
    void* arguments[] = {&handle, &value};
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeKernel};
    parameters.kernel.func = (void*)kernel;
    parameters.kernel.gridDim = parameters.kernel.blockDim = dim3(1);
    parameters.kernel.kernelParams = arguments;
    if (const int error = instance ? cudaGraphExecNodeSetParams(instance, last, &parameters) : add(parameters)) printf("  error %d\n", error);
    return *this;
  }
  Chain& digit(unsigned value) { return launch(note, 0, value); }
  cudaError_t choose(Handle handle, cudaGraphConditionalNodeType type, unsigned size = 1) {
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    parameters.conditional = {handle, type, size};
    const cudaError_t error = add(parameters);
    if (error == cudaSuccess) bodies = parameters.conditional.phGraph_out;
    return error;
  }
  cudaGraphExec_t instantiate() {
    cudaGraphExec_t instance = nullptr;
    cudaGraphInstantiateParams parameters = {};
    if (const int error = cudaGraphInstantiateWithParams(&instance, graph, &parameters)) printf("  not instantiated: %d, result %d\n", error, parameters.result_out);
    return instance;
  }
};

void show_trail() {
  unsigned long long digits = 0, none = 0;
  const int status = cudaDeviceSynchronize();
  cudaMemcpyFromSymbol(&digits, trail, sizeof digits);
  cudaMemcpyToSymbol(trail, &none, sizeof none);
  printf("  status %d, trail %llx\n", status, digits);
}

void run(cudaGraphExec_t instance, unsigned value = 0) {
  cudaMemcpyToSymbol(input, &value, sizeof value);
  if (const int error = cudaGraphLaunch(instance, 0)) printf("  not launched: %d\n", error);
  show_trail();
}

void choose_bodies() {
  const struct {
    cudaGraphConditionalNodeType type;
    unsigned size;
  } kinds[] = {{cudaGraphCondTypeIf, 1}, {cudaGraphCondTypeIf, 2}, {cudaGraphCondTypeSwitch, 3}};
  for (const auto [type, size] : kinds) {
    printf("type %d with %u bodies\n", type, size);
    Chain chain;
    const Handle handle = chain.handle(0, 0);
    chain.digit(0xa).launch(set_from_input, handle, 0).choose(handle, type, size);
    for (unsigned body = 0; body < size; ++body) Chain(chain.bodies[body]).digit(1 + body).digit(1 + body);
    const cudaGraphExec_t instance = chain.digit(0xb).instantiate();
    cudaGraphDestroy(chain.graph);
    for (const unsigned value : {0, 1, 2, 3}) run(instance, value);
  }
}

void nest_in_loop() {
  for (const bool is_of_body : {false, true}) {
    printf("an if in a loop, with a handle of the %s\n", is_of_body ? "body" : "graph");
    Chain chain;
    const Handle again = chain.handle(1);
    chain.choose(again, cudaGraphCondTypeWhile);
    Chain body(chain.bodies[0]);
    const Handle inner = (is_of_body ? body : chain).handle(1);
    body.digit(1).choose(inner, cudaGraphCondTypeIf);
    Chain(body.bodies[0]).digit(2).launch(set, inner, 0);
    body.launch(count_down, again, 0);
    const cudaGraphExec_t instance = chain.digit(0xb).instantiate();
    run(instance, 3);
    run(instance, 2);
  }
}

void capture_loop() {
  printf("captured, and launched into two streams\n");
  cudaStream_t stream, other;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  unsigned* count;
  cudaGetSymbolAddress((void**)&count, input);
  cudaStreamCaptureStatus status;
  const cudaGraphNode_t* tail;
  size_t tail_size;
  Chain chain(nullptr);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(count, 2, 1, stream);
  cudaStreamGetCaptureInfo(stream, &status, nullptr, &chain.graph, &tail, nullptr, &tail_size);
  chain.last = tail[0];
  const Handle handle = chain.handle(1);
  SHOW(chain.choose(handle, cudaGraphCondTypeWhile));
  SHOW(cudaStreamUpdateCaptureDependencies(stream, &chain.last, nullptr, 1, cudaStreamSetCaptureDependencies));
  SHOW(cudaStreamBeginCaptureToGraph(other, chain.bodies[0], nullptr, nullptr, 0, cudaStreamCaptureModeGlobal));
  note<<<1, 1, 0, other>>>(0, 1);
  count_down<<<1, 1, 0, other>>>(handle, 0);
  SHOW(cudaStreamEndCapture(other, nullptr));
  note<<<1, 1, 0, stream>>>(0, 0xb);
  SHOW(cudaStreamEndCapture(stream, &chain.graph));
  const cudaGraphExec_t instance = chain.instantiate();
  for (const cudaStream_t each : {stream, other, stream}) cudaGraphLaunch(instance, each);
  cudaGraphExecDestroy(instance);
  show_trail();
}

struct Choice : Chain {
  Handle condition = handle(0);
  Chain setter = graph, body = nullptr;

  Choice(unsigned value, unsigned digit, cudaGraphConditionalNodeType type = cudaGraphCondTypeIf) {
    last = setter.launch(set, condition, value).last;
    choose(condition, type);
    body = Chain(bodies[0]).digit(digit);
  }
};

void update() {
  printf("updates\n");
  Choice first(1, 1), second(1, 2), loop(0, 3, cudaGraphCondTypeWhile), longer(1, 4);
  const cudaGraphExec_t instance = first.instantiate();
  cudaGraphLaunch(instance, 0);
  first.body.launch(note, 0, 5, instance);
  run(instance);
  SHOW(cudaGraphNodeSetEnabled(instance, first.body.last, 0));
  run(instance);
  SHOW(cudaGraphNodeSetEnabled(instance, first.body.last, 1));
  SHOW(cudaGraphNodeSetEnabled(instance, first.last, 0));
  longer.body.digit(4);
  for (const Choice* choice : {&loop, &longer, &second}) {
    cudaGraphExecUpdateResultInfo info;
    SHOW(cudaGraphExecUpdate(instance, choice->graph, &info));
    SHOW(info.result);
  }
  cudaGraphDestroy(second.graph);
  run(instance);
  // The first graph's nodes and handle still stand for the instance's.
  first.body.launch(note, 0, 6, instance);
  first.setter.launch(set_from_input, first.condition, 0, instance);
  run(instance, 0);
  run(instance, 1);
}

void break_rules() {
  printf("rules\n");
  Chain chain, other;
  Handle handle;
  cudaGraph_t clone;
  cudaGraphNode_t node;
  cudaGraphNodeType type;
  SHOW(cudaGraphConditionalHandleCreate(&handle, chain.graph, 1, 2));
  handle = chain.handle();
  chain.instantiate();
  SHOW(chain.choose(handle, cudaGraphCondTypeIf, 0));
  SHOW(chain.choose(handle, cudaGraphCondTypeIf, 3));
  SHOW(chain.choose(handle, cudaGraphCondTypeWhile, 2));
  SHOW(chain.choose(0, cudaGraphCondTypeIf));
  SHOW(other.choose(handle, cudaGraphCondTypeIf));
  SHOW(chain.choose(handle, cudaGraphCondTypeIf));
  SHOW(chain.choose(handle, cudaGraphCondTypeIf));
  SHOW((cudaGraphNodeGetType(chain.last, &type), type));
  SHOW(cudaGraphClone(&clone, chain.graph));
  SHOW(cudaGraphAddChildGraphNode(&node, other.graph, nullptr, 0, chain.graph));
  const cudaGraphExec_t instance = chain.instantiate();
  chain.instantiate();
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed);
  SHOW(cudaGraphLaunch(instance, stream));
  SHOW(cudaStreamEndCapture(stream, &clone));
  cudaGraphExecDestroy(instance);
  Chain body(chain.bodies[0]);
  body.instantiate();
  cudaGraphNodeParams host = {cudaGraphNodeTypeHost};
  host.host.fn = [](void*) {};
  SHOW(body.add(host));
  chain.instantiate();
}

void describe_other_nodes() {
  printf("other kinds of node\n");
  Chain chain, child;
  void* digits;
  cudaGetSymbolAddress(&digits, trail);
  cudaGraphNodeParams allocation = {cudaGraphNodeTypeMemAlloc}, fill = {cudaGraphNodeTypeMemset}, copy = {cudaGraphNodeTypeMemcpy},
                      release = {cudaGraphNodeTypeMemFree}, graph = {cudaGraphNodeTypeGraph}, empty = {cudaGraphNodeTypeEmpty};
  allocation.alloc.poolProps.allocType = cudaMemAllocationTypePinned;
  allocation.alloc.poolProps.location.type = cudaMemLocationTypeDevice;
  allocation.alloc.bytesize = 64;
  SHOW(chain.add(allocation));
  fill.memset = {allocation.alloc.dptr, 0, 0x1234, 2, 2, 1};
  SHOW(chain.add(fill));
  fill.memset.value = 0x5678;
  SHOW(cudaGraphNodeSetParams(chain.last, &fill));
  copy.memcpy.copyParams.srcPtr = {allocation.alloc.dptr, 4, 4, 1};
  copy.memcpy.copyParams.dstPtr = {digits, 4, 4, 1};
  copy.memcpy.copyParams.extent = {4, 1, 1};
  copy.memcpy.copyParams.kind = cudaMemcpyDeviceToDevice;
  release.free.dptr = allocation.alloc.dptr;
  graph.graph.graph = child.digit(0xc).graph;
  for (cudaGraphNodeParams* parameters : {&copy, &release, &empty, &graph}) SHOW(chain.add(*parameters));
  run(chain.instantiate());
}

void use_driver() {
  printf("driver\n");
  Chain chain;
  CUgraphNodeParams parameters = {CU_GRAPH_NODE_TYPE_CONDITIONAL};
  CUDA_CONDITIONAL_NODE_PARAMS& conditional = parameters.conditional;
  cuCtxGetCurrent(&conditional.ctx);
  SHOW(cuGraphConditionalHandleCreate(&conditional.handle, chain.graph, conditional.ctx, 1, CU_GRAPH_COND_ASSIGN_DEFAULT));
  conditional.type = CU_GRAPH_COND_TYPE_WHILE;
  conditional.size = 1;
  SHOW(cuGraphAddNode(&chain.last, chain.graph, nullptr, nullptr, 0, &parameters));
  Chain(conditional.phGraph_out[0]).digit(7).launch(count_down, conditional.handle, 0);
  run(chain.instantiate(), 4);
}

int main() {
  choose_bodies();
  nest_in_loop();
  capture_loop();
  update();
  break_rules();
  describe_other_nodes();
  use_driver();
}
