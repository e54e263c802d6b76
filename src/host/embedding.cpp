#include "host/embedding.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/error.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

constexpr std::string_view kUnitLabel = "__wavecc_unit";
constexpr std::string_view kBundleLabel = "__wavecc_unit_bundle";
constexpr std::string_view kRecordsLabel = "__wavecc_unit_records";

class SymbolIndex {
 public:
  explicit SymbolIndex(const ObjectFile& object) {
    for (size_t index = 0; index < object.symbols().size(); ++index) indices_[object.symbols()[index].name] = index;
  }

  size_t operator[](const std::string& name) const {
    const auto found = indices_.find(name);
    if (found == indices_.end()) throw InputError(formatted("the host compiler did not emit '{}'", name));
    return found->second;
  }

 private:
  std::unordered_map<std::string, size_t> indices_;
};

// A __wavecc::Unit, its __wavecc::Symbols, and then their names.
void write_unit_table(ObjectFile& object, const SymbolIndex& indices, std::span<const Registration> rows,
                      size_t bundle_symbol) {
  constexpr uint64_t kUnitBytes = 3 * sizeof(uint64_t);
  constexpr uint64_t kRowBytes = 5 * sizeof(uint64_t);
  const size_t table_symbol = object.index_of(kUnitLabel);
  const uint64_t end_of_rows = kUnitBytes + rows.size() * kRowBytes;
  std::string table;
  std::string names;
  std::vector<ObjectFile::Pointer> pointers;
  auto add_number = [&](uint64_t number) { table.append(reinterpret_cast<const char*>(&number), sizeof number); };
  auto add_pointer = [&](size_t symbol, uint64_t addend = 0) {
    pointers.push_back({table.size(), symbol, addend});
    add_number(0);
  };
  add_pointer(bundle_symbol);
  add_pointer(table_symbol, kUnitBytes);
  add_pointer(table_symbol, end_of_rows);
  for (const Registration& row : rows) {
    add_number(static_cast<uint64_t>(row.kind));
    add_pointer(indices[row.host_symbol]);
    add_pointer(table_symbol, end_of_rows + names.size());
    add_number(row.size);
    row.stub_variable.empty() ? add_number(0) : add_pointer(indices[row.stub_variable]);
    names += row.device_symbol + '\0';
  }
  WAVECC_ASSERT(table.size() == end_of_rows);
  object.fill_section(kUnitLabel, table + names, pointers);
}

// Without separate compilation each unit has its own device variables. So their shadows must not clash or merge in the
// linker, and nor must the stubs of template kernels, which may use them.
void keep_symbols_apart(ObjectFile& object, const SymbolIndex& indices, std::span<const Registration> rows,
                        std::string_view unit) {
  auto is_variable = [](const Registration& row) { return row.kind != Registration::Kind::kernel; };
  if (std::none_of(rows.begin(), rows.end(), is_variable)) return;
  std::set<size_t> hidden;
  auto hide = [&](const std::string& name) {
    const size_t index = indices[name];
    if (object.symbols()[index].binding() == STB_LOCAL || !hidden.insert(index).second) return false;
    object.hide(index, formatted("{}.u{}", name, unit));
    return true;
  };
  for (const Registration& row : rows) {
    ObjectFile::Symbol original = object.symbols()[indices[row.host_symbol]];
    const bool may_be_merged = original.binding() == STB_WEAK || original.binding() == STB_GNU_UNIQUE;
    if ((!is_variable(row) && !may_be_merged) || !hide(row.host_symbol) || !may_be_merged) continue;
    if (!row.stub_variable.empty()) hide(row.stub_variable);
    // The old name stays as an alias, for the units that only declare the template.
    original.entry.st_info = ELF64_ST_INFO(STB_WEAK, original.type());
    object.add_symbol(std::move(original));
  }
}

size_t add_undefined_symbol(ObjectFile& object, std::string_view name) {
  ObjectFile::Symbol undefined{std::string(name)};
  undefined.entry.st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE);
  return object.add_symbol(std::move(undefined));
}

}  // namespace

void ask_for_finisher(ObjectFile& object) { add_undefined_symbol(object, kFinisherRequest); }

void embed_bundle(ObjectFile& object, std::span<const Registration> rows, std::string bundle, std::string_view unit) {
  const SymbolIndex indices(object);
  object.fill_section(kBundleLabel, std::move(bundle));
  write_unit_table(object, indices, rows, object.index_of(kBundleLabel));
  keep_symbols_apart(object, indices, rows, unit);
}

void embed_link_records(ObjectFile& object, std::span<const Registration> rows, std::string records,
                        const std::string& bundle_symbol) {
  object.fill_section(kRecordsLabel, std::move(records));
  if (bundle_symbol.empty()) return;
  const size_t bundle = add_undefined_symbol(object, bundle_symbol);
  write_unit_table(object, SymbolIndex(object), rows, bundle);
}

}  // namespace wavecc::host
