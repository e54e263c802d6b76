#include "driver/device_link.h"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <map>
#include <set>

#include "driver/device_build.h"
#include "driver/machine_targets.h"
#include "driver/option_table.h"
#include "lower/lower.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::driver {
namespace {

// A record is this mark, then "VERSION UNIT TARGET SIZE\n" and SIZE bytes. Searching for the mark finds records in
// objects and archives alike. A portable unit has its IR under elf::kAnyTargetEntry, and none under its targets.
constexpr std::string_view kRecordMark = "\177wavecc device link record ";
constexpr unsigned kRecordVersion = 3;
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

  std::string_view text_for(const std::string& unit, const DeviceCompilation& compilation) const {
    const CodeByTarget& code = code_of(unit);
    const auto portable = code.find(elf::kAnyTargetEntry);
    return (portable != code.end() ? portable : code.find(compilation.own_target().name))->second;
  }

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
    if (std::all_of(units.begin(), units.end(), has_code)) targets.push_back(suited_to_machine(&target));
  }
  if (targets.empty()) throw InputError("the objects have no target in common; compile them with the same -arch");
  return targets;
}

std::string assembly_of_bytes(std::string_view bytes) {
  constexpr size_t kBytesPerLine = 1024;
  std::string text;
  for (size_t start = 0; start < bytes.size(); start += kBytesPerLine) {
    text += "\t.ascii \"";
    for (const unsigned char byte : bytes.substr(start, kBytesPerLine)) {
      if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
        text += static_cast<char>(byte);
      } else {
        text += {'\\', static_cast<char>('0' + (byte >> 6)), static_cast<char>('0' + (byte >> 3 & 7)),
                 static_cast<char>('0' + (byte & 7))};
      }
    }
    text += "\"\n";
  }
  return text;
}

std::string link_record(std::string_view unit, std::string_view target, std::string_view ir_text) {
  return formatted("{}{} {} {} {}\n{}", kRecordMark, kRecordVersion, unit, target, ir_text.size(), ir_text);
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
  for (ir::Global& global : module.globals) {
    if (!global.name.starts_with(lower::kKernelNamePrefix)) continue;
    std::string kernel(global.bytes.begin(), std::ranges::find(global.bytes, 0));
    if (renamed.contains(kernel)) append_formatted(kernel, ".u{}", unit);
    global.bytes.assign(kernel.begin(), kernel.end());
    global.size = kernel.size() + 1;
  }
  for (host::Registration& registration : registrations) {
    if (renamed.contains(registration.device_symbol)) append_formatted(registration.device_symbol, ".u{}", unit);
  }
}

std::string link_records(std::string_view unit, std::span<const elf::BundleEntry> code) {
  const bool is_portable = code[0].target == elf::kAnyTargetEntry;
  std::string records;
  for (const auto& [name, text] : code)
    records += link_record(unit, name, is_portable && name != elf::kAnyTargetEntry ? "" : text);
  return records;
}

std::string link_device_code(const Job& job, std::span<const Input> inputs) {
  RecordCollector records;
  for (const Input& input : inputs) {
    const std::string path = input.kind == InputKind::library ? find_archive(job, input.path) : input.path;
    if (input.kind != InputKind::linker_argument && !path.empty()) records.read(path);
  }
  const std::vector<std::string> units = records.unlinked_units();
  if (units.empty()) return "";

  DeviceBuild device(job, common_targets(records, units));
  device.advance([&](DeviceCompilation& compilation) {
    std::vector<std::string_view> texts(units.size());
    for (size_t i = 0; i < units.size(); ++i) texts[i] = records.text_for(units[i], compilation);
    compilation.link_ir(texts);
  });
  const std::string bundle = device.finished_bundle();
  print_formatted(stderr, "{}", device.messages());

  // The flag "e" leaves a section out of the program.
  std::string marks = "\t.section .wavecc.link,\"e\"\n";
  std::string labels = "\t.section .wavecc.bundle,\"a\"\n\t.balign 8\n";
  for (const std::string& unit : units) {
    marks += assembly_of_bytes(link_record(unit, kLinked, ""));
    append_formatted(labels, "\t.weak {0}\n\t.hidden {0}\n{0}:\n", bundle_symbol_of(unit));
  }
  if (device.is_portable()) append_formatted(marks, "\t.globl {}\n", host::kFinisherRequest);
  return marks + labels + assembly_of_bytes(bundle);
}

}  // namespace wavecc::driver
