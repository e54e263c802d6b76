#include "driver/portable_code.h"

#include <charconv>
#include <utility>

#include "driver/code_generation.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "support/compression.h"
#include "support/error.h"
#include "support/format.h"
#include "support/threads.h"

namespace wavecc::driver {
namespace {

constexpr std::string_view kFirstLine = "wavecc portable code 1\n";
constexpr std::string_view kEndOfOptions = "ir follows\n";

[[noreturn]] void fail_to_read() { throw InputError("it is damaged, or was written by a later version of wavecc"); }

std::string_view take_until(std::string_view& text, char separator) {
  const size_t end = text.find(separator);
  if (end == text.npos) fail_to_read();
  return std::exchange(text, text.substr(end + 1)).substr(0, end);
}

uint64_t number_in(std::string_view digits) {
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || end != digits.data() + digits.size()) fail_to_read();
  return number;
}

PortableOptions take_options(std::string_view& text) {
  PortableOptions options;
  while (!text.starts_with(kEndOfOptions)) {
    const std::string_view name = take_until(text, ' ');
    const std::string_view value = take_until(text, '\n');
    if (name == "level") {
      options.level = number_in(value);
    } else if (name == "max_registers") {
      options.max_registers = number_in(value);
    } else if (name == "wait_after_accesses") {
      options.waits_after_each_access = number_in(value) != 0;
    } else if (name == "stop_after") {
      options.stop_after = number_in(value);
    } else if (name != "skip") {
      fail_to_read();
    } else if (const std::optional<ir::Pass> pass = ir::find_pass(value)) {
      options.skipped_passes.push_back(*pass);
    }
  }
  text.remove_prefix(kEndOfOptions.size());
  return options;
}

}  // namespace

std::string write_portable_code(const ir::Module& module, const PortableOptions& options) {
  std::string text = formatted("level {}\nmax_registers {}\nwait_after_accesses {:d}\n", options.level,
                               options.max_registers, options.waits_after_each_access);
  if (options.stop_after) append_formatted(text, "stop_after {}\n", *options.stop_after);
  for (const ir::Pass pass : options.skipped_passes) append_formatted(text, "skip {}\n", info(pass).name);
  text += kEndOfOptions;
  text += ir::print(module);
  return std::string(kFirstLine) + compress(text);
}

std::vector<uint8_t> finish_portable_code(std::string_view code, const isa::Target& target) {
  if (!code.starts_with(kFirstLine)) fail_to_read();
  const std::string whole = decompress(code.substr(kFirstLine.size()));
  std::string_view text = whole;
  const PortableOptions options = take_options(text);
  const ir::PassRunner passes({options.skipped_passes, options.stop_after});
  const BackEndOptions back_end{.max_registers = options.max_registers,
                                .waits_after_each_access = options.waits_after_each_access,
                                .threads = processor_count()};
  return std::move(generate_code(ir::parse(text), {{&target}}, passes, options.level, back_end)[0].code_object);
}

}  // namespace wavecc::driver
