// Objects of the program's that live for as long as graphs need them.
#pragma once

#include "cuda_runtime_api.h"

namespace wavecc::core {

void create_user_object(cudaUserObject_t* object, void* pointer, cudaHostFn_t destroy, unsigned count, unsigned flags);
void retain_user_object(cudaUserObject_t object, unsigned count);
void release_user_object(cudaUserObject_t object, unsigned count);
void retain_in_graph(cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags);
void release_from_graph(cudaGraph_t graph, cudaUserObject_t object, unsigned count);

}  // namespace wavecc::core
