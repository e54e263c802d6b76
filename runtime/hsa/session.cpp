// Starts an HSA runtime, and chooses among the machine's copies of ROCr.
#include "runtime/hsa/session.h"

#include <dlfcn.h>

#include <algorithm>
#include <utility>

#include "runtime/hsa/error.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::hsa {
namespace {

template <typename Handle>
hsa_status_t collect(Handle handle, void* list) {
  static_cast<std::vector<Handle>*>(list)->push_back(handle);
  return HSA_STATUS_SUCCESS;
}

void* find_function(void* library, const std::string& path, const char* name) {
  void* function = dlsym(library, name);
  if (function == nullptr) throw Error(ErrorKind::NoDevice, formatted("{} is too old: it lacks {}", path, name));
  return function;
}

// conda's ROCr needs the libstdc++ beside it, but the dynamic linker gives it the one that the program has loaded.
std::string advice_for(const std::string& path, std::string_view reason) {
  const std::string beside = formatted("{}/libstdc++.so.6", folder_of(path));
  if (reason.find("libstdc++.so.6: version") == reason.npos || !file_exists(beside)) return "";
  return formatted(" (to use it, set LD_PRELOAD={})", beside);
}

// Null if there is no such file. A library stays mapped once opened, as ROCr leaves threads and handlers behind.
std::unique_ptr<Session> open_rocr(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string reason = dlerror();
    if (!file_exists(path) && reason.starts_with(path)) return nullptr;
    throw Error(ErrorKind::NoDevice, formatted("{} does not load: {}{}", path, reason, advice_for(path, reason)));
  }
  Api api;
#define HSA_FUNCTION(name) api.name = reinterpret_cast<decltype(api.name)>(find_function(library, path, "hsa_" #name));
#define HSA_OPTIONAL_FUNCTION(name, ...) api.name = reinterpret_cast<decltype(api.name)>(dlsym(library, "hsa_" #name));
#include "runtime/hsa/api.def"
  return std::make_unique<Session>(api, path);
}

std::vector<std::string> supported_gpus(const Session& session) {
  std::vector<std::string> names;
  for (hsa_agent_t agent : session.agents(HSA_DEVICE_TYPE_GPU)) {
    std::string name = session.agent_text(agent, HSA_AGENT_INFO_NAME);
    if (isa::find_target(name) != nullptr) names.push_back(std::move(name));
  }
  return names;
}

std::string_view first_rocm_release_for(std::string_view target) {
  if (target == "gfx950") return "7.0";
  if (target == "gfx1153") return "6.4";
  if (target == "gfx1152" || target.starts_with("gfx12")) return "6.3";
  if (target.starts_with("gfx115")) return "6.1";
  if (target == "gfx942") return "5.7";
  if (target == "gfx1101") return "5.5";
  // Earlier loaders refuse version 5 code objects.
  return target.starts_with("gfx11") ? "5.3" : "5.2";
}

}  // namespace

Session::Session(const Api& api, std::string origin) : api_(api), origin_(std::move(origin)) {
  const hsa_status_t status = api_.init();
  if (status != HSA_STATUS_SUCCESS)
    throw Error(ErrorKind::NoDevice, formatted("{} does not start (status {:#x})", origin_, unsigned{status}));
}

Session::~Session() {
  if (must_shut_down_) api_.shut_down();
}

void Session::check(hsa_status_t status, std::string_view action) const {
  if (status == HSA_STATUS_SUCCESS) return;
  const bool lacks_memory = status == HSA_STATUS_ERROR_OUT_OF_RESOURCES;
  throw Error(lacks_memory ? ErrorKind::OutOfMemory : ErrorKind::Other,
              formatted("cannot {}: {}", action, describe(status)));
}

std::string Session::describe(hsa_status_t status) const {
  const char* text = nullptr;
  if (api_.status_string(status, &text) == HSA_STATUS_SUCCESS && text != nullptr) return text;
  return formatted("HSA status {:#x}", unsigned{status});
}

std::vector<hsa_agent_t> Session::agents(hsa_device_type_t type) const {
  std::vector<hsa_agent_t> found;
  check(api_.iterate_agents(collect<hsa_agent_t>, &found), "list the HSA agents");
  std::erase_if(found, [&](hsa_agent_t agent) { return agent_number(agent, HSA_AGENT_INFO_DEVICE) != uint32_t{type}; });
  return found;
}

std::string Session::agent_text(hsa_agent_t agent, int attribute) const {
  char text[64 + 1] = {};
  api_.agent_get_info(agent, static_cast<hsa_agent_info_t>(attribute), text);
  return text;
}

std::vector<hsa_amd_memory_pool_t> Session::pools_of(hsa_agent_t agent) const {
  std::vector<hsa_amd_memory_pool_t> pools;
  check(api_.amd_agent_iterate_memory_pools(agent, collect<hsa_amd_memory_pool_t>, &pools), "list memory pools");
  return pools;
}

hsa_amd_memory_pool_t Session::find_pool(hsa_agent_t agent, uint32_t required, uint32_t forbidden) const {
  for (hsa_amd_memory_pool_t pool : pools_of(agent)) {
    hsa_amd_segment_t segment = HSA_AMD_SEGMENT_GROUP;
    api_.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_SEGMENT, &segment);
    if (segment != HSA_AMD_SEGMENT_GLOBAL) continue;
    uint32_t flags = 0;
    bool can_allocate = false;
    api_.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags);
    api_.amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_RUNTIME_ALLOC_ALLOWED, &can_allocate);
    if (can_allocate && (flags & required) == required && (flags & forbidden) == 0) return pool;
  }
  return {};
}

RocrSearch find_rocr(const SystemPaths& paths, std::span<const Card> cards) {
  const size_t usable_cards = std::count_if(
      cards.begin(), cards.end(), [&](const Card& card) { return obstacle_before_rocr(card, paths).empty(); });
  RocrSearch search;
  std::string best;
  for (const std::string& path : paths.rocr) {
    try {
      // Only one ROCr at a time can have the kernel driver open, so each is shut down before the next is tried.
      std::unique_ptr<Session> session = open_rocr(path);
      if (!session) continue;
      std::vector<std::string> targets = supported_gpus(*session);
      if (targets.empty()) search.failures.push_back(path + " offers no GPU that wavecc compiles for");
      if (targets.size() <= search.targets.size()) continue;
      search.targets = std::move(targets);
      best = path;
      if (search.targets.size() < usable_cards) continue;
      search.session = std::move(session);
      return search;
    } catch (const Error& error) {
      search.failures.emplace_back(error.what());
    }
  }
  if (!best.empty()) search.session = open_rocr(best);
  return search;
}

std::string obstacle(const Card& card, const SystemPaths& paths, const RocrSearch& rocr) {
  std::string text = obstacle_before_rocr(card, paths);
  if (!text.empty()) return text;
  const bool is_known = std::find(rocr.targets.begin(), rocr.targets.end(), card.rocr_name()) != rocr.targets.end();
  if (is_known || (card.target_name.empty() && rocr.session)) return "";
  if (rocr.session) {
    text = formatted("{} does not offer it; ", rocr.session->origin());
  } else if (rocr.failures.empty()) {
    text = "ROCr (libhsa-runtime64.so.1) is not installed; ";
  } else {
    for (const std::string& failure : rocr.failures) append_formatted(text, "{}; ", failure);
  }
  return text + formatted(
                    "it needs the ROCr of ROCm {} or later: install that, and set ROCM_PATH if it is not in "
                    "/opt/rocm",
                    first_rocm_release_for(card.target_name));
}

}  // namespace wavecc::hsa
