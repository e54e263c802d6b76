#include "driver/device_link.h"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <set>

#include "driver/device_compilation.h"
#include "driver/option_table.h"
#include "host/bundle.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

// A record is this mark, then "VERSION UNIT TARGET SIZE\n" and SIZE bytes. Searching for the mark finds records in
// objects and archives alike.
constexpr std::string_view kRecordMark = "\177wavecc device link record ";
constexpr unsigned kRecordVersion = 2;
// In place of a target: the object that holds this record defines the unit's bundle.
constexpr std::string_view kLinked = "linked";

class RecordCollector {
 public:
  using CodeByTarget = std::map<std::string, std::string_view, std::less<>>;

  void read(const std::string& path) {
    const std::string_view bytes = files_.emplace_back(read_file(path));
    bool has_records = false;
    for (size_t at = bytes.find(kRecordMark); at != bytes.npos; at = bytes.find(kRecordMark, at + 1)) {
      has_records |= read_record(bytes.substr(at + kRecordMark.size()), path);
    }
    if (!has_records) files_.pop_back();
  }

  // In the order in which they were read.
  std::vector<std::string> unlinked_units() const {
    std::vector<std::string> units = order_;
    std::erase_if(units, [&](const std::string& unit) { return code_.at(unit).contains(kLinked); });
    return units;
  }
  const CodeByTarget& code_of(const std::string& unit) const { return code_.at(unit); }

 private:
  bool read_record(std::string_view rest, const std::string& path) {
    constexpr size_t kLongestHeader = 80;
    const std::string header(rest.substr(0, std::min(rest.find('\n'), kLongestHeader)));
    const std::vector<std::string> fields = split_words(header, " ");
    if (fields.empty() || !std::isdigit(static_cast<unsigned char>(header[0]))) return false;
    if (fields[0] != std::to_string(kRecordVersion)) {
      throw InputError(formatted("'{}' was compiled by another version of wavecc; compile it again", path));
    }
    const size_t size = fields.size() == 4 ? std::strtoull(fields[3].c_str(), nullptr, 10) : SIZE_MAX;
    if (size >= rest.size() - header.size()) throw InputError(formatted("the device code in '{}' is damaged", path));
    if (!code_.contains(fields[1])) order_.push_back(fields[1]);
    code_[fields[1]].emplace(fields[2], rest.substr(header.size() + 1, size));
    return true;
  }

  std::deque<std::string> files_;
  std::vector<std::string> order_;
  std::map<std::string, CodeByTarget> code_;
};

// Empty unless the host linker will take this library from an archive in one of the user's folders.
std::string find_archive(const Job& job, const std::string& name) {
  for (const std::string& folder : job.options.library_folders) {
    const std::string stem = join_path(folder, "lib" + name);
    if (file_exists(stem + ".so")) return "";
    if (file_exists(stem + ".a")) return stem + ".a";
  }
  return "";
}

std::vector<const isa::Target*> common_targets(const RecordCollector& records, std::span<const std::string> units) {
  std::vector<const isa::Target*> targets;
  for (const isa::Target& target : isa::all_targets()) {
    auto has_code = [&](const std::string& unit) { return records.code_of(unit).contains(target.name); };
    if (std::all_of(units.begin(), units.end(), has_code)) targets.push_back(&target);
  }
  if (targets.empty()) throw InputError("the objects have no target in common; compile them with the same -arch");
  return targets;
}

}  // namespace

std::string bundle_symbol_of(std::string_view unit) { return formatted("__wavecc_device_link_{}", unit); }

void qualify_private_symbols(ir::Module& module, std::span<host::Registration> registrations, std::string_view unit) {
  std::set<std::string> renamed;
  auto qualify = [&](auto& symbol, bool is_known_to_host) {
    if (!is_known_to_host || symbol.linkage != ir::Linkage::Internal) return;
    renamed.insert(symbol.name);
    append_formatted(symbol.name, ".u{}", unit);
  };
  for (ir::Function& function : module.functions) qualify(function, function.is_kernel);
  for (ir::Global& global : module.globals) qualify(global, global.is_host_visible);
  for (host::Registration& registration : registrations) {
    if (renamed.contains(registration.device_symbol)) append_formatted(registration.device_symbol, ".u{}", unit);
  }
}

std::string relocatable_code_assembly(std::string_view unit, std::string_view target, std::string_view ir_text) {
  const std::string record =
      formatted("{}{} {} {} {}\n{}", kRecordMark, kRecordVersion, unit, target, ir_text.size(), ir_text);
  return host::embedded_data_assembly(record, {}, host::Embedding::until_link);
}

std::string link_device_code(const Job& job, std::span<const Input> inputs) {
  RecordCollector records;
  for (const Input& input : inputs) {
    const std::string path = input.kind == InputKind::library ? find_archive(job, input.path) : input.path;
    if (input.kind != InputKind::linker_argument && !path.empty()) records.read(path);
  }
  const std::vector<std::string> units = records.unlinked_units();
  if (units.empty()) return "";

  const std::vector<const isa::Target*> targets = common_targets(records, units);
  std::vector<BackEndResult> results(targets.size());
  std::vector<host::BundleEntry> entries(targets.size());
  for_each_in_parallel(targets.size(), job.options.threads, [&](size_t i) {
    std::vector<std::string_view> texts(units.size());
    for (size_t j = 0; j < units.size(); ++j) texts[j] = records.code_of(units[j]).find(targets[i]->name)->second;
    DeviceCompilation compilation(job, *targets[i]);
    compilation.link_ir(texts);
    compilation.optimise();
    results[i] = compilation.generate_code();
    entries[i] = {targets[i]->name, as_text(results[i].code_object)};
    print_formatted(stderr, "{}", compilation.report());
  });

  std::vector<std::string> symbols;
  std::string assembly;
  for (const std::string& unit : units) {
    symbols.push_back(bundle_symbol_of(unit));
    assembly += relocatable_code_assembly(unit, kLinked, "");
  }
  return assembly + host::embedded_data_assembly(host::write_bundle(entries), symbols, host::Embedding::shared);
}

}  // namespace wavecc::driver
