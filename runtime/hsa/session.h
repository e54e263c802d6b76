// An initialised HSA runtime: ROCr, loaded from a shared library, or the emulator.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/hsa/api.h"
#include "runtime/hsa/cards.h"
#include "runtime/hsa/settings.h"

namespace wavecc::hsa {

class Session {
 public:
  // Calls hsa_init, or throws Error. `origin` names the runtime in messages.
  Session(const Api& api, std::string origin);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  const Api& api() const { return api_; }
  const std::string& origin() const { return origin_; }
  // Leaves the runtime running to the end of the process.
  void never_shut_down() { must_shut_down_ = false; }

  // Throws Error unless `status` is success. `action` completes "cannot ...".
  void check(hsa_status_t status, std::string_view action) const;
  std::string describe(hsa_status_t status) const;

  std::vector<hsa_agent_t> agents(hsa_device_type_t type) const;
  std::string agent_text(hsa_agent_t agent, int attribute) const;
  // An attribute of at most 32 bits; zero if this runtime does not know it.
  uint32_t agent_number(hsa_agent_t agent, int attribute) const {
    return agent_value<uint32_t>(agent, attribute).value_or(0);
  }
  template <typename Value>
  std::optional<Value> agent_value(hsa_agent_t agent, int attribute) const {
    Value value = {};
    const hsa_status_t status = api_.agent_get_info(agent, static_cast<hsa_agent_info_t>(attribute), &value);
    return status == HSA_STATUS_SUCCESS ? std::optional(value) : std::nullopt;
  }

  std::vector<hsa_amd_memory_pool_t> pools_of(hsa_agent_t agent) const;
  // The agent's first global pool that allows allocation and has all of `required` and none of `forbidden` among
  // its flags. The handle is zero if there is none.
  hsa_amd_memory_pool_t find_pool(hsa_agent_t agent, uint32_t required, uint32_t forbidden = 0) const;

 private:
  Api api_;
  std::string origin_;
  bool must_shut_down_ = true;
};

struct RocrSearch {
  std::unique_ptr<Session> session;   // Null if no library offers a GPU that we compile for.
  std::vector<std::string> targets;   // The names of the session's GPUs.
  std::vector<std::string> failures;  // Why each other library that exists was passed over.
};

// Of the ROCr libraries in `paths`, takes the first that knows most of the cards.
RocrSearch find_rocr(const SystemPaths& paths, std::span<const Card> cards);

// Why the card cannot be used, and the cure. Empty if it can.
std::string obstacle(const Card& card, const SystemPaths& paths, const RocrSearch& rocr);

}  // namespace wavecc::hsa
