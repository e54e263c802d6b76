// Fills virtual tables by finding each function's final overrider in the graph of base subobjects.
#include "sema/layout_vtable.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sema/layout.h"
#include "support/error.h"

namespace wavecc::sema {
namespace {

uint64_t inherited_slot_count(Unit& unit, Class& record) {
  Class* primary = layout_of(unit, record).primary_base.record;
  if (primary == nullptr) return 1;
  return inherited_slot_count(unit, *primary) + layout_of(unit, *primary).virtual_bases.size() +
         primary->virtual_functions.size();
}

class SubobjectGraph {
 public:
  SubobjectGraph(Unit& unit, Class& record, Placement placement) : unit_(unit), placement_(placement) {
    add(record, 0, /*is_virtual=*/false);
  }

  // Subobjects at one offset share a pointer, and the most derived of them has the longest table.
  std::vector<VirtualTable> tables() const {
    std::vector<VirtualTable> tables;
    for (size_t node = 0; node < nodes_.size(); ++node) {
      VirtualTable table{nodes_[node].offset, {}};
      append_slots(node, table);
      const auto rival = std::find_if(tables.begin(), tables.end(), [&](const VirtualTable& other) {
        return other.pointer_offset == table.pointer_offset;
      });
      if (rival == tables.end()) {
        tables.push_back(std::move(table));
      } else if (rival->slots.size() < table.slots.size()) {
        *rival = std::move(table);
      }
    }
    return tables;
  }

 private:
  static constexpr size_t kNone = SIZE_MAX;

  struct Node {
    Class* record = nullptr;
    int64_t offset = 0;
    bool is_virtual = false;
    std::vector<size_t> derived = {};
    size_t primary = kNone;  // if it is not virtual
  };

  struct Overrider {
    Function* function = nullptr;
    size_t node = kNone;
  };

  size_t add(Class& record, int64_t offset, bool is_virtual) {
    const size_t node = nodes_.size();
    nodes_.push_back({&record, offset, is_virtual});
    for (const BaseClass& base : record.bases) {
      if (!base.record->is_dynamic()) continue;
      size_t child = base.is_virtual ? find_virtual(*base.record) : kNone;
      if (child == kNone) {
        const int64_t at = base.is_virtual ? virtual_offset(*base.record)
                                           : offset + static_cast<int64_t>(base_offset_of(unit_, record, *base.record));
        child = add(*base.record, at, base.is_virtual);
      }
      nodes_[child].derived.push_back(node);
      if (!base.is_virtual && nodes_[node].primary == kNone) nodes_[node].primary = child;
    }
    return node;
  }

  size_t find_virtual(const Class& base) const {
    for (size_t node = 0; node < nodes_.size(); ++node) {
      if (nodes_[node].is_virtual && nodes_[node].record == &base) return node;
    }
    return kNone;
  }

  int64_t virtual_offset(const Class& base) const {
    return static_cast<int64_t>(virtual_base_offset_of(unit_, *placement_.complete, base) - placement_.offset);
  }

  void append_slots(size_t node, VirtualTable& table) const {
    const ClassLayout& layout = layout_of(unit_, *nodes_[node].record);
    if (const BaseClass& primary = layout.primary_base; primary.record != nullptr) {
      append_slots(primary.is_virtual ? find_virtual(*primary.record) : nodes_[node].primary, table);
    } else {
      table.slots.push_back({-table.pointer_offset});
    }
    for (const PlacedBase& base : layout.virtual_bases) {
      table.slots.push_back({virtual_offset(*base.record) - table.pointer_offset});
    }
    for (Function* function : nodes_[node].record->virtual_functions) {
      const Overrider overrider = final_overrider(*function, node);
      table.slots.push_back({nodes_[overrider.node].offset - table.pointer_offset, function, overrider.function});
    }
  }

  Overrider final_overrider(const Function& declared, size_t node) const {
    Overrider best;
    for (Function* function : nodes_[node].record->virtual_functions) {
      const std::vector<Function*>& overridden = function->overridden;
      if (function == &declared || std::find(overridden.begin(), overridden.end(), &declared) != overridden.end()) {
        best = {function, node};
      }
    }
    for (size_t derived : nodes_[node].derived) {
      const Overrider other = final_overrider(declared, derived);
      if (other.function != nullptr && (best.function == nullptr || contains(other.node, best.node))) best = other;
    }
    return best;
  }

  bool contains(size_t outer, size_t inner) const {
    const std::vector<size_t>& derived = nodes_[inner].derived;
    return outer == inner || std::any_of(derived.begin(), derived.end(), [&](size_t d) { return contains(outer, d); });
  }

  Unit& unit_;
  Placement placement_;
  std::vector<Node> nodes_;  // only the dynamic classes
};

bool extend_path(const Class& derived, const Class& base, std::vector<BaseClass>& path) {
  if (&derived == &base) return true;
  for (const BaseClass& step : derived.bases) {
    path.push_back(step);
    if (extend_path(*step.record, base, path)) return true;
    path.pop_back();
  }
  return false;
}

}  // namespace

uint64_t virtual_base_slot(Unit& unit, Class& derived, const Class& base) {
  const std::vector<PlacedBase>& bases = layout_of(unit, derived).virtual_bases;
  const auto found = std::find_if(bases.begin(), bases.end(), [&](const PlacedBase& b) { return b.record == &base; });
  WAVECC_ASSERT(found != bases.end());
  return inherited_slot_count(unit, derived) + (found - bases.begin());
}

uint64_t virtual_function_slot(Unit& unit, const Function& function) {
  Class& owner = *function.owner();
  const uint64_t first = inherited_slot_count(unit, owner) + layout_of(unit, owner).virtual_bases.size();
  const auto found = std::find(owner.virtual_functions.begin(), owner.virtual_functions.end(), &function);
  WAVECC_ASSERT(found != owner.virtual_functions.end());
  return first + (found - owner.virtual_functions.begin());
}

std::vector<VirtualTable> virtual_tables(Unit& unit, Class& record, Placement placement) {
  return SubobjectGraph(unit, record, placement).tables();
}

std::vector<BaseClass> path_to_base(const Class& derived, const Class& base) {
  std::vector<BaseClass> path;
  const bool is_base = extend_path(derived, base, path);
  WAVECC_ASSERT(is_base);
  return path;
}

}  // namespace wavecc::sema
