// The program's references are counted here, and a graph's are its shared pointers.
#include "runtime/core/user_objects.h"

#include <algorithm>
#include <climits>
#include <mutex>

#include "runtime/core/graph.h"

namespace wavecc::core {
namespace {

// The handle stays good for as long as anyone holds the object.
struct Holding {
  std::mutex mutex;
  std::weak_ptr<UserObject> object;
  std::shared_ptr<UserObject> for_program;
  uint64_t program_references = 0;
};

using Holdings = HandleTable<Holding, cudaErrorInvalidValue>;

void check_count(unsigned count) { require(count > 0 && count <= INT_MAX); }

std::shared_ptr<UserObject> find_object(cudaUserObject_t handle) {
  std::shared_ptr<UserObject> object = Holdings::get(handle)->object.lock();
  require(object != nullptr);
  return object;
}

}  // namespace

void create_user_object(cudaUserObject_t* handle, void* pointer, cudaHostFn_t destroy, unsigned count, unsigned flags) {
  require(handle != nullptr && destroy != nullptr && flags == cudaUserObjectNoDestructorSync);
  check_count(count);
  const auto holding = std::make_shared<Holding>();
  holding->for_program.reset(new UserObject(pointer, destroy), [key = holding.get()](const UserObject* object) {
    Holdings::remove(key);
    delete object;
  });
  holding->object = holding->for_program;
  holding->program_references = count;
  Holdings::add(handle, holding);
}

void retain_user_object(cudaUserObject_t handle, unsigned count) {
  check_count(count);
  const std::shared_ptr<Holding> holding = Holdings::get(handle);
  const std::lock_guard lock(holding->mutex);
  holding->for_program = find_object(handle);
  holding->program_references += count;
}

void release_user_object(cudaUserObject_t handle, unsigned count) {
  check_count(count);
  const std::shared_ptr<Holding> holding = Holdings::get(handle);
  const std::lock_guard lock(holding->mutex);
  require(count <= holding->program_references);
  holding->program_references -= count;
  if (holding->program_references == 0) holding->for_program = nullptr;
}

void retain_in_graph(cudaGraph_t graph, cudaUserObject_t handle, unsigned count, unsigned flags) {
  check_count(count);
  require(flags <= cudaGraphUserObjectMove);
  const std::shared_ptr<UserObject> object = find_object(handle);
  UserObjects& held = Graphs::get(graph)->user_objects;
  if (flags == cudaGraphUserObjectMove) release_user_object(handle, count);
  held.insert(held.end(), count, object);
}

void release_from_graph(cudaGraph_t graph, cudaUserObject_t handle, unsigned count) {
  check_count(count);
  const std::shared_ptr<UserObject> object = find_object(handle);
  UserObjects& held = Graphs::get(graph)->user_objects;
  const auto first = std::partition(held.begin(), held.end(), [&](const auto& other) { return other != object; });
  require(count <= held.end() - first);
  held.erase(first, first + count);
}

}  // namespace wavecc::core
