// The page is fixed text (the files of `page`) around one JSON value, which the script draws.
#include "explain/html.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <ranges>
#include <utility>

#include "elf/line_table.h"
#include "encode/decoder.h"
#include "encode/printer.h"
#include "explain/anatomy.h"
#include "explain/code_graph.h"
#include "isa/legality.h"
#include "support/demangle.h"
#include "support/file.h"
#include "support/json.h"

// Paths are relative to the repository's root, where the build runs.
asm(R"(
  .pushsection .rodata.wavecc_page, "a"
  wavecc_page_html: .incbin "src/explain/page/page.html"; .byte 0
  wavecc_page_css: .incbin "src/explain/page/page.css"; .byte 0
  wavecc_page_js:
    .incbin "src/explain/page/panes.js"
    .incbin "src/explain/page/bits.js"
    .incbin "src/explain/page/graph.js"
    .incbin "src/explain/page/stages.js"
    .incbin "src/explain/page/run.js"
    .incbin "src/explain/page/page.js"
    .byte 0
  .popsection
)");
extern "C" {
[[gnu::visibility("hidden")]] extern const char wavecc_page_html[];
[[gnu::visibility("hidden")]] extern const char wavecc_page_css[];
[[gnu::visibility("hidden")]] extern const char wavecc_page_js[];
}

namespace wavecc::explain {
namespace {

// Gives each distinct value a number, from 0 in the order in which they come.
template <typename Value, typename Order = std::less<>>
class Numbering {
 public:
  size_t operator()(const Value& value) {
    const auto [entry, is_new] = numbers_.try_emplace(value, values_.size());
    if (is_new) values_.push_back(&entry->first);
    return entry->second;
  }

  template <typename ToJson>
  std::string json(ToJson to_json) const {
    return json_list(values_, [&](const Value* value) { return to_json(*value); });
  }

 private:
  std::map<Value, size_t, Order> numbers_;
  std::vector<const Value*> values_;
};

// Instructions with the same bits have one anatomy, wherever they are.
struct ByBits {
  bool operator()(const CodeLine& a, const CodeLine& b) const { return a.bits.words < b.bits.words; }
};

// What the instruction becomes with each of its bits flipped: how much of its text stays at the front and at the back,
// and what comes between. The dwords after it are taken to be zero.
std::string flips_json(const CodeLine& line, std::string_view text, const isa::Target& target) {
  std::vector<std::string> flips;
  for (unsigned bit = 0; bit < 32 * line.bits.size; ++bit) {
    std::array<uint32_t, std::tuple_size_v<decltype(line.bits.words)>> words = {};
    std::ranges::copy(line.bits.view(), words.begin());
    words[bit / 32] ^= 1U << bit % 32;
    const std::optional<encode::DecodedInstruction> decoded = encode::decode(words, target);
    if (!decoded) {
      flips.emplace_back("0");
      continue;
    }
    std::string changed = encode::to_text(decoded->instruction, target);
    if (decoded->size > line.bits.size) changed += " (it takes in what follows, here zeros)";
    if (decoded->size < line.bits.size) changed += " (it is shorter, so the rest would run as an instruction)";
    if (const char* rule = isa::broken_rule(decoded->instruction, target))
      append_formatted(changed, " (illegal: {})", rule);
    const size_t front = std::ranges::mismatch(text, changed).in1 - text.begin();
    const std::string_view rest = text.substr(front);
    const size_t back =
        std::mismatch(rest.rbegin(), rest.rend(), changed.rbegin(), changed.rend() - front).first - rest.rbegin();
    flips.push_back(
        formatted("[{},{},{}]", front, back, json_string(changed.substr(front, changed.size() - front - back))));
  }
  return json_list(flips, [](const std::string& flip) { return flip; });
}

std::string anatomy_json(const CodeLine& line, const isa::Target& target) {
  const Anatomy anatomy = line.instruction ? dissect(*line.instruction, line.bits.view(), target) : Anatomy{};
  const auto field_json = [](const FieldAnatomy& field) {
    return formatted("[{},{},{},{},{}]", json_string(field.name), field.first_bit, field.width, field.value,
                     json_string(field.meaning));
  };
  const auto dword_json = [&](const DwordAnatomy& dword) {
    return formatted(R"({{"value":{},"fields":{}}})", dword.value, json_list(dword.fields, field_json));
  };
  return formatted(R"({{"text":{},"layout":{},"reason":{},"meaning":{},"dwords":{},"flips":{}}})",
                   json_string(anatomy.text), json_string(anatomy.layout), json_string(anatomy.reason),
                   json_string(anatomy.meaning), json_list(anatomy.dwords, dword_json),
                   flips_json(line, anatomy.text, target));
}

class TargetWriter {
 public:
  TargetWriter(Numbering<Origin>& origins, const CompiledStages& stages)
      : origins_(origins),
        stages_(stages),
        object_(stages.code_object),
        target_(*object_.target),
        lines_(elf::LineTable::read(object_)) {}

  std::string run() {
    std::vector<const elf::Symbol*> functions;
    for (const elf::Symbol& symbol : object_.symbols)
      if (symbol.kind == elf::SymbolKind::Function) functions.push_back(&symbol);
    std::sort(functions.begin(), functions.end(), [](const elf::Symbol* a, const elf::Symbol* b) {
      return std::pair(!a->is_global, a->address) < std::pair(!b->is_global, b->address);
    });
    const std::string functions_json =
        json_list(functions, [&](const elf::Symbol* symbol) { return function_json(*symbol); });
    return formatted(R"({{"name":{},"functions":{},"texts":{},"anatomies":{}}})", json_string(target_.name),
                     functions_json, texts_.json(json_string),
                     anatomies_.json([&](const CodeLine& line) { return anatomy_json(line, target_); }));
  }

 private:
  std::string summary(const elf::Symbol& symbol, size_t instructions) const {
    std::string text = formatted("{} instructions, {} bytes", instructions, symbol.size);
    if (const elf::Kernel* kernel = object_.find_kernel(symbol.name)) {
      const elf::KernelMetadata& facts = kernel->metadata;
      const isa::Occupancy waves = occupancy(
          target_, {facts.vgpr_count, facts.sgpr_count, facts.group_segment_fixed_size, facts.max_flat_workgroup_size});
      append_formatted(text, "; {} VGPRs, {} SGPRs, {} bytes of LDS, {} of scratch; {} of {} waves per SIMD",
                       facts.vgpr_count, facts.sgpr_count, facts.group_segment_fixed_size,
                       facts.private_segment_fixed_size, waves.waves_per_simd, target_.max_waves_per_simd);
    }
    return text;
  }

  Origin origin_at(uint64_t address) const {
    Origin origin;
    const elf::LineTable::Row* row = lines_.find(address);
    if (row == nullptr) return origin;
    for (const elf::LineTable::Call& call : lines_.calls_at(address))
      origin.push_back({std::string(call.path), call.line});
    origin.push_back({lines_.files()[row->file], row->line});
    return origin;
  }

  // The back end names a function's variants by adding to its symbol.
  std::string stages_json(std::string_view symbol) {
    static const FunctionStages kNone;
    const FunctionStages* stages = &kNone;
    for (; !symbol.empty() && stages->optimised.empty(); symbol.remove_suffix(1))
      if (const auto found = stages_.functions.find(symbol); found != stages_.functions.end()) stages = &found->second;
    const auto ir_json = [&](const IrLine& line) {
      return formatted("[{},{}]", texts_(line.text), origins_(line.origin));
    };
    const auto pass_json = [&](const AfterPass& stage) {
      std::vector<size_t> lines;
      for (const auto line : std::views::split(stage.text, '\n')) lines.push_back(texts_({line.begin(), line.end()}));
      return formatted("[{},{},{}]", json_string(stage.pass), json_string(stage.purpose), json_list(lines));
    };
    return formatted(R"("ir":{},"stages":{})", json_list(stages->optimised, ir_json),
                     json_list(stages->changes, pass_json));
  }

  std::string function_json(const elf::Symbol& symbol) {
    const std::vector<CodeLine> code = decode_code(object_, symbol.address, symbol.size);
    const std::vector<CodeBlock> blocks = find_blocks(code);
    const std::vector<LiveRegisters> live = count_live_registers(code, blocks, target_);
    const auto line_json = [&](const CodeLine& line) {
      const LiveRegisters& registers = live[&line - code.data()];
      return formatted("[{},{},{},{},{}]", line.address - symbol.address, anatomies_(line),
                       origins_(origin_at(line.address)), registers.vgprs, registers.sgprs);
    };
    const auto block_json = [](const CodeBlock& block) {
      return formatted(R"({{"first":{},"end":{},"successors":{}}})", block.first, block.end,
                       json_list(block.successors));
    };
    return formatted(R"({{"symbol":{},"name":{},"address":{},"summary":{},"code":{},"blocks":{},{}}})",
                     json_string(symbol.name), json_string(readable_name(symbol.name)), symbol.address,
                     json_string(summary(symbol, code.size())), json_list(code, line_json),
                     json_list(blocks, block_json), stages_json(symbol.name));
  }

  Numbering<Origin>& origins_;
  const CompiledStages& stages_;
  const elf::CodeObject& object_;
  const isa::Target& target_;
  elf::LineTable lines_;
  Numbering<std::string_view> texts_;  // the lines of the stages, most of which no pass changes
  Numbering<CodeLine, ByBits> anatomies_;
};

}  // namespace

std::string html_page(const std::string& path, std::span<const CompiledStages> targets, std::string_view recording) {
  Numbering<Origin> origins;
  Numbering<std::string> files;
  files(path);
  const std::string targets_json =
      json_list(targets, [&](const CompiledStages& stages) { return TargetWriter(origins, stages).run(); });
  const std::string origins_json = origins.json([&](const Origin& origin) {
    return json_list(origin, [&](const SourceLine& line) { return formatted("[{},{}]", files(line.path), line.line); });
  });
  // #line may name a file that is not there.
  const std::string files_json = files.json([](const std::string& file) {
    return formatted(R"({{"path":{},"text":{}}})", json_string(file), json_string(try_read_file(file).value_or("")));
  });
  const std::string data = formatted(R"({{"files":{},"origins":{},"targets":{},"recording":{}}})", files_json,
                                     origins_json, targets_json, recording.empty() ? "null" : recording);
  return formatted(
      "{}<style>\n{}</style>\n<script id=\"data\" type=\"application/json\">{}</script>\n<script>\n{}</script>\n",
      static_cast<const char*>(wavecc_page_html), static_cast<const char*>(wavecc_page_css), data,
      static_cast<const char*>(wavecc_page_js));
}

}  // namespace wavecc::explain
