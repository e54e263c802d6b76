// Draws an instruction's anatomy for a terminal.
#include "explain/explain_instruction.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>
#include <vector>

#include "encode/cursor.h"
#include "encode/decoder.h"
#include "encode/encoder.h"
#include "encode/parser.h"
#include "encode/printer.h"
#include "explain/anatomy.h"
#include "isa/legality.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::explain {
namespace {

using isa::Instruction;
using isa::Target;

// Text that knows how wide it is on the screen.
struct Line {
  std::string text = {};
  size_t width = 0;
};
using Column = std::vector<Line>;

class Painter {
 public:
  explicit Painter(bool uses_colour) : uses_colour_(uses_colour) {}

  Column paint(const Anatomy& anatomy, const Target& target) {
    heading(anatomy.text, target);
    add_wrapped("format", formatted("{}: {}", anatomy.layout, anatomy.reason));
    add_wrapped("does", anatomy.meaning);
    std::string words;
    for (const DwordAnatomy& dword : anatomy.dwords) append_formatted(words, " 0x{:08X}", dword.value);
    add_line(formatted("dwords  {}", words));
    for (const DwordAnatomy& dword : anatomy.dwords)
      paint_dword(dword, 32 * static_cast<unsigned>(&dword - anatomy.dwords.data()));
    return std::move(lines_);
  }

  void heading(std::string_view text, const Target& target) {
    lines_.emplace_back();
    add(text, kBold);
    add(formatted("   ({})", target.name));
  }

  void add_line(std::string_view text) {
    lines_.emplace_back();
    add(text);
  }

  Column take() { return std::move(lines_); }

 private:
  static constexpr unsigned kPlain = 0;
  static constexpr unsigned kBold = 1;
  static constexpr unsigned kFaint = 2;

  void add(std::string_view text, unsigned style = kPlain) {
    Line& line = lines_.back();
    line.text += uses_colour_ && style != kPlain ? formatted("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
    line.width += text.size();
  }

  // Narrow enough for two targets to stand side by side.
  void add_wrapped(std::string_view label, std::string_view text) {
    constexpr size_t kWidth = 60;
    while (!text.empty()) {
      const size_t length = text.size() <= kWidth ? text.size() : std::min(text.rfind(' ', kWidth), text.size());
      add_line(formatted("{:<9}{}", std::exchange(label, ""), text.substr(0, length)));
      text.remove_prefix(std::min(length + 1, text.size()));
    }
  }

  static unsigned style_of(const DwordAnatomy& dword, const FieldAnatomy& field) {
    constexpr unsigned kColours[] = {36, 33, 32, 35, 34, 31};
    return field.name == "-" ? kFaint
                             : kColours[static_cast<size_t>(&field - dword.fields.data()) % std::size(kColours)];
  }

  void paint_dword(const DwordAnatomy& dword, unsigned base) {
    add_line("");
    for (const bool shows_names : {false, true}) {
      add_line(" ");
      for (const FieldAnatomy& field : dword.fields) {
        const size_t width = std::max<size_t>(field.width, field.name.size());
        add(" ");
        add(formatted("{:^{}}", shows_names ? field.name : formatted("{:0{}b}", field.value, field.width), width),
            style_of(dword, field));
        add(" |");
      }
    }
    for (const FieldAnatomy& field : dword.fields) {
      if (field.name == "-" && field.value == 0) continue;
      const unsigned first = base + field.first_bit;
      add_line(formatted(
          "  {:>5}  ", field.width == 1 ? formatted("{}", first) : formatted("{}:{}", first + field.width - 1, first)));
      add(formatted("{:<10}", field.name), style_of(dword, field));
      add(formatted(" {:>10}  {}", field.value, field.meaning));
    }
  }

  bool uses_colour_;
  Column lines_;
};

// Pure hexadecimal, as dwords or as bytes; or a line of llvm-mc's with "encoding: [...]" in it. Empty for other text.
std::vector<uint32_t> parse_bits(std::string_view input) {
  constexpr std::string_view kMarker = "encoding:";
  constexpr std::string_view kSeparators = " \t\r\n,[]";
  if (const size_t marker = input.find(kMarker); marker != std::string_view::npos)
    input.remove_prefix(marker + kMarker.size());
  std::vector<uint32_t> values;
  size_t longest = 0;
  for (size_t start = input.find_first_not_of(kSeparators); start != std::string_view::npos;
       start = input.find_first_not_of(kSeparators)) {
    input.remove_prefix(start);
    const std::string_view token = input.substr(0, input.find_first_of(kSeparators));
    input.remove_prefix(token.size());
    const std::string_view digits = token.substr(token.starts_with("0x") || token.starts_with("0X") ? 2 : 0);
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), values.emplace_back(), 16);
    if (error != std::errc() || end != digits.data() + digits.size()) {
      if (values.size() == 1 && std::isdigit(static_cast<unsigned char>(token[0])) == 0) return {};
      throw InputError(formatted("'{}' is not a byte or a 32-bit word in hexadecimal", token));
    }
    longest = std::max(longest, digits.size());
  }
  if (longest > 2) return values;
  if (values.size() % 4 != 0)
    throw InputError(formatted("an instruction is a multiple of 4 bytes long, not {}", values.size()));
  std::vector<uint32_t> words(values.size() / 4);
  for (size_t index = 0; index < values.size(); ++index) words[index / 4] |= values[index] << (8 * (index % 4));
  return words;
}

// So that one instruction can be compared across wave sizes, its lane masks take each target's width.
Instruction adapted(Instruction instruction, const Target& target) {
  const isa::OpInfo& row = info(instruction.op);
  const auto resize = [&](isa::Operand& operand, isa::Type type) {
    if (type == isa::Type::Mask && operand.is_sgpr()) operand.count = static_cast<uint8_t>(target.lane_mask_dwords());
  };
  resize(instruction.dst[0], row.dst[0]);
  resize(instruction.dst[1], row.dst[1]);
  resize(instruction.src[2], row.src[2]);
  if (row.format == isa::Format::VOPC && row.has(isa::kWritesExec))
    instruction.dst[0] = !target.family->cmpx_writes_mask ? isa::Operand{}
                         : instruction.dst[0].is_none()   ? vcc(target)
                                                          : instruction.dst[0];
  if (row.is_valu() && format_on(instruction.op, target) == isa::Format::VOP3)
    instruction.encoding = isa::Encoding::Shortest;
  return instruction;
}

class Explainer {
 public:
  Explainer(std::span<const Target* const> targets, bool uses_colour) : targets_(targets), uses_colour_(uses_colour) {}

  Explanation run(std::string_view input) {
    const std::vector<uint32_t> words = parse_bits(input);
    const Target& first = *targets_[0];
    if (words.empty()) explain_text(input.substr(0, input.find(';')));
    for (std::span<const uint32_t> rest = words; !rest.empty();) {
      const auto decoded = encode::decode(rest, first);
      if (!decoded)
        throw InputError(
            formatted("0x{:08X} does not start a whole instruction that is known for {}", rest[0], first.name));
      if (!result_.text.empty()) result_.text += '\n';
      add_columns(explain_bits(decoded->instruction, rest.first(decoded->size), first), decoded->instruction);
      rest = rest.subspan(decoded->size);
    }
    return std::move(result_);
  }

 private:
  void explain_text(std::string_view text) {
    encode::ParsedInstruction parsed = encode::parse_instruction(text, *targets_[0]);
    // An address is only known in a whole program; here it stands as 0.
    const bool is_address =
        info(parsed.instruction.op).has(isa::kBranch) || parsed.symbolic.find_first_of("@(") != std::string_view::npos;
    if (!parsed.symbolic.empty() && !is_address)
      encode::Cursor(parsed.symbolic).fail_expecting("a register or a number");
    if (targets_.size() > 1) parsed.instruction = adapted(parsed.instruction, *targets_[0]);
    add_columns(explain_on(parsed.instruction, *targets_[0]), parsed.instruction);
  }

  Column explain_bits(const Instruction& decoded, std::span<const uint32_t> words, const Target& target) {
    Column column = Painter(uses_colour_).paint(dissect(decoded, words, target), target);
    note_broken_rule(decoded, target, column);
    return column;
  }

  bool note_broken_rule(const Instruction& instruction, const Target& target, Column& column) {
    const char* rule = broken_rule(instruction, target);
    if (rule == nullptr) return false;
    const std::string text = formatted("illegal  {}", rule);
    column.insert(column.begin() + 1, {text, text.size()});
    result_.is_legal = false;
    return true;
  }

  Column explain_on(const Instruction& instruction, const Target& target) {
    Painter painter(uses_colour_);
    painter.heading(encode::to_text(instruction, target), target);
    if (Column column = painter.take(); note_broken_rule(instruction, target, column)) return column;
    const encode::EncodedInstruction encoded = encode::encode(instruction, target);
    const auto decoded = encode::decode(encoded.view(), target);
    WAVECC_ASSERT(decoded.has_value());
    return explain_bits(decoded->instruction, encoded.view(), target);
  }

  void add_columns(Column first, const Instruction& instruction) {
    constexpr size_t kGap = 4;
    std::vector<Column> columns = {std::move(first)};
    for (const Target* target : targets_.subspan(1))
      columns.push_back(explain_on(adapted(instruction, *target), *target));
    Column joined;
    size_t indent = 0;
    for (const Column& column : columns) {
      joined.resize(std::max(joined.size(), column.size()));
      size_t widest = 0;
      for (size_t index = 0; index < column.size(); ++index) {
        widest = std::max(widest, column[index].width);
        if (column[index].width == 0) continue;
        joined[index].text += std::string(indent - joined[index].width, ' ') + column[index].text;
        joined[index].width = indent + column[index].width;
      }
      indent += widest + kGap;
    }
    for (const Line& line : joined) result_.text += line.text + '\n';
  }

  std::span<const Target* const> targets_;
  bool uses_colour_;
  Explanation result_;
};

}  // namespace

Explanation explain_instruction(std::string_view input, std::span<const Target* const> targets, bool uses_colour) {
  WAVECC_ASSERT(!targets.empty());
  return Explainer(targets, uses_colour).run(input);
}

}  // namespace wavecc::explain
