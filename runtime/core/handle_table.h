// The objects that a program holds handles to. A stale or made-up handle is an error, never a crash.
#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "runtime/core/call.h"
#include "runtime/core/immortal.h"

namespace wavecc::core {

template <typename Object, cudaError_t IfUnknown = cudaErrorInvalidResourceHandle>
class HandleTable {
 public:
  // The handle is the object's address.
  template <typename Handle>
  static void add(Handle* result, std::shared_ptr<Object> object) {
    deref(result) = reinterpret_cast<Handle>(object.get());
    add_as(*result, std::move(object));
  }

  static void add_as(const void* handle, std::shared_ptr<Object> object) {
    HandleTable& table = immortal<HandleTable>();
    const std::lock_guard lock(table.mutex_);
    table.objects_.insert_or_assign(handle, std::move(object));
  }

  static std::shared_ptr<Object> get(const void* handle) {
    HandleTable& table = immortal<HandleTable>();
    const std::lock_guard lock(table.mutex_);
    const auto found = table.objects_.find(handle);
    require(found != table.objects_.end(), IfUnknown);
    return found->second;
  }

  // Null if there is none.
  static std::shared_ptr<Object> remove(const void* handle) {
    HandleTable& table = immortal<HandleTable>();
    const std::lock_guard lock(table.mutex_);
    const auto node = table.objects_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }

  static std::shared_ptr<Object> take(const void* handle) {
    std::shared_ptr<Object> object = remove(handle);
    require(object != nullptr, IfUnknown);
    return object;
  }

  template <typename Predicate>
  static void remove_if(Predicate predicate) {
    HandleTable& table = immortal<HandleTable>();
    const std::lock_guard lock(table.mutex_);
    std::erase_if(table.objects_, [&](const auto& entry) { return predicate(*entry.second); });
  }

 private:
  std::mutex mutex_;
  std::unordered_map<const void*, std::shared_ptr<Object>> objects_;
};

}  // namespace wavecc::core
