// The page is fixed text (page.html, page.css and page.js) around one JSON value, which the script draws.
#include "explain/html.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "elf/line_table.h"
#include "explain/anatomy.h"
#include "explain/code_graph.h"
#include "support/format.h"

// Paths are relative to the repository's root, where the build runs.
asm(R"(
  .pushsection .rodata.wavecc_page, "a"
  wavecc_page_html: .incbin "src/explain/page/page.html"; .byte 0
  wavecc_page_css: .incbin "src/explain/page/page.css"; .byte 0
  wavecc_page_js: .incbin "src/explain/page/page.js"; .byte 0
  .popsection
)");
extern "C" {
[[gnu::visibility("hidden")]] extern const char wavecc_page_html[];
[[gnu::visibility("hidden")]] extern const char wavecc_page_css[];
[[gnu::visibility("hidden")]] extern const char wavecc_page_js[];
}

namespace wavecc::explain {
namespace {

// '<' is escaped too, so that no text can end the script element that holds it.
std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == '"' || letter == '\\' || letter == '<') {
      append_formatted(json, "\\u{:04x}", static_cast<unsigned>(letter));
    } else {
      json += letter;
    }
  }
  return json + '"';
}

template <typename Items, typename ToJson>
std::string json_list(const Items& items, ToJson to_json) {
  std::string json = "[";
  for (const auto& item : items) append_formatted(json, "{}{}", json.size() == 1 ? "" : ",", to_json(item));
  return json + ']';
}

std::string anatomy_json(const Anatomy& anatomy) {
  const auto field_json = [](const FieldAnatomy& field) {
    return formatted("[{},{},{},{},{}]", json_string(field.name), field.first_bit, field.width, field.value,
                     json_string(field.meaning));
  };
  const auto dword_json = [&](const DwordAnatomy& dword) {
    return formatted(R"({{"value":{},"fields":{}}})", dword.value, json_list(dword.fields, field_json));
  };
  return formatted(R"({{"text":{},"layout":{},"reason":{},"meaning":{},"dwords":{}}})", json_string(anatomy.text),
                   json_string(anatomy.layout), json_string(anatomy.reason), json_string(anatomy.meaning),
                   json_list(anatomy.dwords, dword_json));
}

class TargetWriter {
 public:
  TargetWriter(std::string_view path, const CompiledStages& stages)
      : path_(path),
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
    const auto ir_json = [](const IrLine& line) {
      return formatted("[{},{}]", json_string(line.text), line.source_line);
    };
    return formatted(R"({{"name":{},"ir":{},"functions":{},"anatomies":{}}})", json_string(target_.name),
                     json_list(stages_.ir, ir_json), functions_json, json_list(anatomies_, anatomy_json));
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

  size_t anatomy_index(const CodeLine& line) {
    const auto [entry, is_new] = anatomy_indexes_.try_emplace(line.bits.words, anatomies_.size());
    if (is_new)
      anatomies_.push_back(line.instruction ? dissect(*line.instruction, line.bits.view(), target_) : Anatomy{});
    return entry->second;
  }

  std::string function_json(const elf::Symbol& symbol) {
    const std::vector<CodeLine> code = decode_code(object_, symbol.address, symbol.size);
    const std::vector<CodeBlock> blocks = find_blocks(code);
    const std::vector<LiveRegisters> live = count_live_registers(code, blocks, target_);
    uint32_t source_line = 0;
    const auto line_json = [&](const CodeLine& line) {
      // Code from a header counts towards the last line of the file itself, which is most likely its caller.
      const elf::LineTable::Row* row = lines_.find(line.address);
      if (row != nullptr && lines_.files()[row->file] == path_) source_line = row->line;
      const LiveRegisters& registers = live[&line - code.data()];
      return formatted("[{},{},{},{},{}]", line.address - symbol.address, anatomy_index(line), source_line,
                       registers.vgprs, registers.sgprs);
    };
    const auto block_json = [](const CodeBlock& block) {
      return formatted(R"({{"first":{},"end":{},"successors":{}}})", block.first, block.end,
                       json_list(block.successors, [](size_t successor) { return successor; }));
    };
    return formatted(R"({{"name":{},"summary":{},"code":{},"blocks":{}}})", json_string(symbol.name),
                     json_string(summary(symbol, code.size())), json_list(code, line_json),
                     json_list(blocks, block_json));
  }

  std::string_view path_;
  const CompiledStages& stages_;
  const elf::CodeObject& object_;
  const isa::Target& target_;
  elf::LineTable lines_;
  std::vector<Anatomy> anatomies_;
  std::map<std::array<uint32_t, 3>, size_t> anatomy_indexes_;
};

}  // namespace

std::string html_page(std::string_view path, std::string_view source, std::span<const CompiledStages> targets) {
  const std::string data =
      formatted(R"({{"path":{},"source":{},"targets":{}}})", json_string(path), json_string(source),
                json_list(targets, [&](const CompiledStages& stages) { return TargetWriter(path, stages).run(); }));
  return formatted(
      "{}<style>\n{}</style>\n<script id=\"data\" type=\"application/json\">{}</script>\n<script>\n{}</script>\n",
      static_cast<const char*>(wavecc_page_html), static_cast<const char*>(wavecc_page_css), data,
      static_cast<const char*>(wavecc_page_js));
}

}  // namespace wavecc::explain
