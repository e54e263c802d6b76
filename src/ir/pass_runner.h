// Every pass, over IR or over machine code, is run through one of these. So each can be left out, printed, timed and
// verified in the same way, and a miscompile can be bisected.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ir/ir.h"

namespace wavecc::ir {

enum class Pass : uint8_t {
#define WAVECC_PASS(enumerator, ...) enumerator,
#include "ir/passes.def"
#undef WAVECC_PASS
};

struct PassInfo {
  // A function or a module of IR; a function of machine IR; or a whole program, once it has its registers.
  enum class Level : uint8_t { Function, Module, Machine, Program };
  enum class Need : uint8_t { Required, Optional };
  // Values: what was known of the values that were there is still true (opt/analyses.h).
  enum class Keeps : uint8_t { Nothing, Values };

  Pass pass;
  std::string_view name;
  Level level;
  Need need;
  Keeps keeps;
  std::string_view purpose;
};

std::span<const PassInfo> all_passes();
inline const PassInfo& info(Pass pass) { return all_passes()[static_cast<size_t>(pass)]; }
std::optional<Pass> find_pass(std::string_view name);

// What a pass works on.
class PassSubject {
 public:
  virtual std::string_view name() const = 0;
  virtual std::string text() const = 0;
  // Throws InternalError if it is malformed.
  virtual void verify() const = 0;

 protected:
  ~PassSubject() = default;
};

// One function, or with none the whole module.
class IrSubject final : public PassSubject {
 public:
  explicit IrSubject(const Module& whole, const Function* one = nullptr) : module(whole), function(one) {}

  std::string_view name() const override {
    return function != nullptr ? std::string_view(function->name) : "the module";
  }
  std::string text() const override;
  void verify() const override;

  const Module& module;
  const Function* function;
};

struct PassControl {
  std::vector<Pass> skipped = {};
  std::optional<uint64_t> stop_after = {};  // this many runs of optional passes
  bool verifies = false;
  std::function<void(Pass, const PassSubject&)> after_pass = {};
};

class PassRunner {
 public:
  explicit PassRunner(PassControl control = {});

  // If so, passes must be run one at a time.
  bool is_watching() const { return is_watching_; }
  bool verifies() const { return control_.verifies; }

  // Gives whether the pass ran and changed something. One that returns nothing is taken to have.
  template <typename Body>
  bool run(Pass pass, const PassSubject& subject, Body body) {
    if (is_watching_ && !admits(pass, subject)) return false;
    bool changed = true;
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
    } else {
      changed = body();
    }
    if (is_watching_) conclude(pass, subject);
    return changed;
  }

  // With `stop_after`: a line that says which run was the last.
  std::string describe_stop() const;

 private:
  bool admits(Pass pass, const PassSubject& subject);
  void conclude(Pass pass, const PassSubject& subject) const;

  PassControl control_;
  bool is_watching_;
  uint64_t optional_runs_ = 0;  // those that were left out included
  std::string last_run_;
};

}  // namespace wavecc::ir
