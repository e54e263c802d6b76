// The runtime API: __device__ and __constant__ variables, and the copies to and from them.
#include "runtime/core/graph_calls.h"
#include "runtime/core/registry.h"
#include "runtime/core/thread_state.h"
#include "runtime/core/work.h"
#include "runtime/cudart/call.h"

using namespace wavecc::core;
using namespace wavecc::cudart;

namespace {

std::byte* part_of_variable(const void* symbol, size_t offset, size_t size) {
  const std::span<std::byte> variable = registry().find_variable(symbol, current_context());
  require(offset <= variable.size() && size <= variable.size() - offset);
  return variable.data() + offset;
}

Copy copy_to_variable(const void* symbol, const void* source, size_t size, size_t offset, cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost, cudaErrorInvalidMemcpyDirection);
  return make_copy(part_of_variable(symbol, offset, size), source, size, kind);
}

Copy copy_from_variable(void* destination, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice, cudaErrorInvalidMemcpyDirection);
  return make_copy(destination, part_of_variable(symbol, offset, size), size, kind);
}

}  // namespace

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return call([&] { deref(pointer) = part_of_variable(symbol, 0, 0); });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return call([&] { deref(size) = registry().find_variable(symbol, current_context()).size(); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t size, size_t offset, cudaMemcpyKind kind) {
  return call([&] { copy_and_wait(copy_to_variable(symbol, src, size, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  return call([&] { copy_and_wait(copy_from_variable(dst, symbol, size, offset, kind)); });
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t size, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return call([&] { copy_in_stream(stream, copy_to_variable(symbol, src, size, offset, kind)); });
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return call([&] { copy_in_stream(stream, copy_from_variable(dst, symbol, size, offset, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* dependencies, size_t count, const void* symbol,
                                           const void* src, size_t size, size_t offset, cudaMemcpyKind kind) {
  return call([&] { add_node({node, graph, dependencies, count}, copy_to_variable(symbol, src, size, offset, kind)); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* src, size_t size,
                                                 size_t offset, cudaMemcpyKind kind) {
  return call([&] { set_work(node, copy_to_variable(symbol, src, size, offset, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, const void* symbol,
                                                     const void* src, size_t size, size_t offset, cudaMemcpyKind kind) {
  return call([&] { set_work_in(exec, node, copy_to_variable(symbol, src, size, offset, kind)); });
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* dependencies, size_t count, void* dst,
                                             const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind) {
  return call(
      [&] { add_node({node, graph, dependencies, count}, copy_from_variable(dst, symbol, size, offset, kind)); });
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* dst, const void* symbol, size_t size,
                                                   size_t offset, cudaMemcpyKind kind) {
  return call([&] { set_work(node, copy_from_variable(dst, symbol, size, offset, kind)); });
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node, void* dst,
                                                       const void* symbol, size_t size, size_t offset,
                                                       cudaMemcpyKind kind) {
  return call([&] { set_work_in(exec, node, copy_from_variable(dst, symbol, size, offset, kind)); });
}
