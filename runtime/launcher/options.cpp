// Parses waverun's options.
#include "runtime/launcher/options.h"

#include <charconv>

#include "runtime/launcher/signature.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::launcher {
namespace {

uint32_t parse_count(std::string_view option, std::string_view text) {
  uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size())
    throw InputError(formatted("{} needs whole numbers below 2^32, not '{}'", option, text));
  return count;
}

std::array<uint32_t, 3> parse_sizes(std::string_view option, std::string_view text) {
  const std::vector<std::string_view> items = split_list(text);
  std::array<uint32_t, 3> sizes = {1, 1, 1};
  if (items.empty() || items.size() > sizes.size())
    throw InputError(formatted("{} needs X, X,Y or X,Y,Z, not '{}'", option, text));
  for (size_t axis = 0; axis < items.size(); ++axis) sizes[axis] = parse_count(option, items[axis]);
  return sizes;
}

void choose_wave(emu::Inspection& inspection, std::string_view option, std::string_view text) {
  const std::vector<std::string_view> items = split_list(text);
  if (items.empty() || items.size() > 2)
    throw InputError(formatted("{}= needs BLOCK or BLOCK,WAVE, not '{}'", option, text));
  inspection.traced_block = parse_count(option, items[0]);
  inspection.traced_wave = items.size() == 2 ? parse_count(option, items[1]) : 0;
}

}  // namespace

Options parse_options(std::span<const std::string> words) {
  Options options;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const std::string_view option = word.substr(0, word.find('='));
    const auto value = [&]() -> std::string_view {
      if (option.size() < word.size()) return word.substr(option.size() + 1);
      if (++index == words.size()) throw InputError(formatted("{} needs a value", option));
      return words[index];
    };
    if (word == "--help" || word == "-h") {
      options.wants_help = true;
    } else if (word == "--devices") {
      options.wants_devices = true;
    } else if (option == "--grid") {
      options.grid = parse_sizes(option, value());
    } else if (option == "--block") {
      options.block = parse_sizes(option, value());
    } else if (option == "--shared") {
      options.shared_bytes = parse_count(option, value());
    } else if (option == "--stack") {
      options.stack_bytes = parse_count(option, value());
    } else if (option == "--trace") {
      options.inspection.traces = true;
      if (word != option) choose_wave(options.inspection, option, value());
    } else if (option == "--wave") {
      choose_wave(options.inspection, option, value());
    } else if (option == "--also-writes") {
      options.callers_output = value();
    } else if (option == "--record") {
      options.recording_path = value();
    } else if (word == "--profile") {
      options.inspection.profiles = true;
    } else if (option == "--coverage") {
      options.coverage_path = value();
    } else if (word.starts_with("--")) {
      throw InputError(formatted("unknown option '{}'; see waverun --help", word));
    } else {
      options.operands.emplace_back(word);
    }
  }
  return options;
}

std::string_view help_text() {
  return R"(Launches one kernel of an AMD code object, on a GPU or on the emulator.

usage: waverun FILE KERNEL --grid X[,Y,Z] --block X[,Y,Z] [OPTION...] ARGUMENT...
       waverun FILE          list its kernels
       waverun --devices     list the GPUs, and what is missing to use them

KERNEL is a source name (saxpy, 'reduce<float>') or a mangled one.

options:
  --grid X[,Y,Z]    blocks in the grid
  --block X[,Y,Z]   threads in each block
  --shared BYTES    dynamic shared memory for each block
  --stack BYTES     stack for each thread of a kernel that recurses (default 8192)

watching it run, always on the emulator (compile with -lineinfo to see source lines):
  --trace[=BLOCK[,WAVE]]   show each instruction of one wave; blocks count along x first
  --profile                show instructions, modelled cycles and waste by source line
  --coverage FILE          write line coverage for lcov
  --record FILE            write one wave's run and the profile as JSON
  --wave BLOCK[,WAVE]      the wave to record; the default is the first

arguments, one for each parameter:
  i32:1000  f32:2.5      a scalar: i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64 bool
  f32[1024]=iota         an array, summarised afterwards: =zeros, =ones, =iota, =rand or =NUMBER
  in:x.npy               an array from a NumPy file
  inout:y.npy            the same, and written back
  out:z.npy:f32[32,32]   an array of zeros, written to the file
  null                   a null pointer
  '{i32:4,f32[8]=rand}'  a structure by value, of any of these, laid out as in C

environment:
  WAVECC_DEVICE=auto|hsa|emu|emu:gfx906   where to run
  WAVECC_CHECK=1                          the emulator reports what hardware would get silently wrong
  WAVECC_STATS=FILE                       the emulator appends a line of counts for the launch

example:
  waverun saxpy.hsaco saxpy --grid 4 --block 256 i32:1000 f32:2 'f32[1000]=iota' 'f32[1000]=ones'
)";
}

}  // namespace wavecc::launcher
