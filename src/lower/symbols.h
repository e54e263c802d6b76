// The functions and globals of the module being made. Asking for one gives its index at once and queues its
// definition, so that only what the roots reach is checked and lowered.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ir/ir.h"
#include "lower/lower.h"
#include "sema/constants/object.h"
#include "sema/layout_vtable.h"

namespace wavecc::lower {

// One IR function's meaning.
struct FunctionInstance {
  sema::Function* function = nullptr;
  // A constructor or destructor is compiled anew for each place that its object has as a base, if it has virtual
  // bases, since it must then skip them and know where they are. In any other case the object counts as complete.
  sema::Placement placement = {};
  // A thunk stands in a virtual table's slot for `thunk_for`. It moves `this` and the result, and calls `function`.
  const sema::Function* thunk_for = nullptr;
  int64_t this_offset = 0;
};

struct TablePointer {
  int64_t offset = 0;  // within the object
  uint32_t global = 0;
};

class Symbols {
 public:
  Symbols(sema::Unit& unit, const Options& options) : unit_(unit), options_(options) {}

  sema::Unit& unit() const { return unit_; }
  const Options& options() const { return options_; }

  // `use` is where an error is reported if there is no definition.
  uint32_t function(FunctionInstance instance, SourceLocation use);
  // Keeps the function under its own name, for the host or for other units.
  void export_function(sema::Function& function);
  // A managed variable's global is a pointer to it. An automatic variable must be a constant.
  uint32_t variable(sema::Variable& variable, SourceLocation use);
  uint32_t string(std::string_view bytes, const sema::Type* type);
  const std::vector<TablePointer>& virtual_tables(sema::Class& record, sema::Placement placement, SourceLocation use);
  // What device code has for a kernel's address: the text of its symbol, by which the runtime finds it.
  uint32_t kernel_name(sema::Function& kernel, SourceLocation use);
  uint32_t add_global(ir::Global global);
  // The device library's one function of this name.
  sema::Function& routine(std::string_view name) const;
  uint32_t alignment_of_global(uint32_t index) const { return module_.globals[index].alignment; }

  // Defines everything that has been asked for, and whatever that asks for in turn.
  ir::Module finish();

 private:
  struct PendingFunction {
    FunctionInstance instance;
    SourceLocation use;
  };

  struct PendingObject {
    uint32_t global = 0;
    const sema::Constant* object = nullptr;
  };

  std::string unique_name(const std::string& name);
  void define_function(uint32_t index);
  const sema::Constant* initial_value(sema::Variable& variable, SourceLocation use);
  uint32_t object(const sema::Constant& object, SourceLocation use);
  void define_object(PendingObject pending);
  std::optional<ir::PointerInitialiser> pointer_to(const sema::Referent& referent, SourceLocation use);
  uint32_t virtual_table(const sema::Class& record, const sema::VirtualTable& table, SourceLocation use);

  sema::Unit& unit_;
  const Options& options_;
  ir::Module module_;
  std::vector<PendingFunction> functions_;  // by index
  std::vector<PendingObject> pending_objects_;
  std::unordered_map<std::string, uint32_t> name_counts_;
  // Keyed by serial numbers and offsets.
  std::map<std::tuple<uint32_t, uint32_t, uint32_t, int64_t>, uint32_t> function_indices_;
  std::map<std::tuple<uint32_t, uint32_t, uint64_t>, std::vector<TablePointer>> virtual_tables_;
  std::unordered_map<const void*, uint32_t> global_indices_;  // of variables, temporaries and kernels' names
  std::map<std::pair<std::string, const sema::Type*>, uint32_t> strings_;
};

}  // namespace wavecc::lower
