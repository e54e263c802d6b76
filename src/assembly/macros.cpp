// The directives are those of the GNU assembler's manual, which LLVM's assembler follows.
#include "assembly/macros.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "assembly/expression.h"
#include "encode/cursor.h"
#include "support/error.h"
#include "support/format.h"
#include "support/trim.h"

namespace wavecc::assembly {
namespace {

using encode::Cursor;

constexpr unsigned kMaxNesting = 100;
constexpr size_t kMaxExpandedBytes = size_t{1} << 26;

struct Line {
  std::string text;
  unsigned number = 0;
};
using Lines = std::span<const Line>;
using Arguments = std::vector<std::pair<std::string, std::string>>;  // by the parameter's name

struct Macro {
  Arguments defaults;
  std::vector<Line> body;
};

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.' || letter == '$';
}

std::string_view word_at(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_word_letter) - text.begin());
}

// The metadata is YAML, in which the assembler's comments mean nothing.
std::vector<Line> split_without_comments(std::string_view source) {
  std::vector<Line> lines;
  bool is_in_comment = false;
  bool is_in_metadata = false;
  while (!source.empty()) {
    const std::string_view raw = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(source.size(), raw.size() + 1));
    lines.push_back({.text = {}, .number = static_cast<unsigned>(lines.size() + 1)});
    std::string& text = lines.back().text;
    is_in_metadata &= !trim(raw).starts_with(".end_amdgpu_metadata");
    if (is_in_metadata) text = raw;
    bool is_quoted = false;
    for (size_t index = 0; index < raw.size() && !is_in_metadata; ++index) {
      const std::string_view rest = raw.substr(index);
      if (!is_quoted && rest.starts_with(is_in_comment ? "*/" : "/*")) {
        is_in_comment = !is_in_comment;
        text += ' ';
        ++index;
      } else if (!is_in_comment) {
        if (!is_quoted && (rest[0] == ';' || rest.starts_with("//") || (rest[0] == '#' && trim(text).empty()))) break;
        is_quoted ^= rest[0] == '"';
        text += rest[0];
        if (is_quoted && rest[0] == '\\' && rest.size() > 1) text += raw[++index];
      }
    }
    is_in_metadata |= trim(text) == ".amdgpu_metadata";
  }
  return lines;
}

// At the commas outside brackets, or at blanks if there are none.
std::vector<std::string> split_arguments(std::string_view text) {
  std::vector<std::string> pieces;
  text = trim(text);
  const bool has_commas = text.find(',') != std::string_view::npos;
  auto is_operator = [](char letter) { return std::string_view("+-*/<>&|=").find(letter) != std::string_view::npos; };
  int depth = 0;
  size_t start = 0;
  for (size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    depth += static_cast<int>(letter == '(' || letter == '[') - static_cast<int>(letter == ')' || letter == ']');
    const bool parts_words = !has_commas && letter == ' ' && text[index + 1] != ' ' && !is_operator(text[index + 1]) &&
                             !is_operator(trim(text.substr(0, index)).back());
    if (depth != 0 || (letter != ',' && !parts_words)) continue;
    pieces.emplace_back(trim(text.substr(start, index - start)));
    start = index + 1;
  }
  if (!text.empty()) pieces.emplace_back(trim(text.substr(start)));
  return pieces;
}

// \name is an argument, \@ counts the macros expanded so far, and \() only ends a name.
std::string with_arguments(std::string_view rest, const Arguments& arguments, unsigned count) {
  std::string text;
  for (size_t mark = rest.find('\\'); mark != std::string_view::npos; mark = rest.find('\\')) {
    text += rest.substr(0, mark);
    rest.remove_prefix(mark + 1);
    const auto given = std::ranges::find(arguments, word_at(rest), &Arguments::value_type::first);
    if (given != arguments.end()) {
      text += given->second;
      rest.remove_prefix(given->first.size());
    } else if (rest.starts_with('@') || rest.starts_with("()")) {
      text += rest[0] == '@' ? std::to_string(count) : "";
      rest.remove_prefix(rest[0] == '@' ? 1 : 2);
    } else {
      text += '\\';
    }
  }
  return text.append(rest);
}

// How much of the text is integers, operators and balanced parentheses, up to the end of an operand.
size_t length_of_expression(std::string_view text) {
  size_t length = 0;
  int depth = 0;
  bool wants_operand = true;
  for (size_t index = 0; index < text.size(); ++index) {
    const char letter = text[index];
    if (letter == ' ' || letter == '\t') continue;
    if (wants_operand && std::isdigit(static_cast<unsigned char>(letter)) != 0) {
      index += word_at(text.substr(index)).size() - 1;
      wants_operand = false;
    } else if (wants_operand && letter == '(') {
      ++depth;
    } else if (!wants_operand && letter == ')' && depth > 0) {
      --depth;
    } else if (std::string_view("+-*/%<>&|^~").find(letter) != std::string_view::npos) {
      wants_operand = true;
    } else {
      break;
    }
    if (!wants_operand && depth == 0) length = index + 1;
  }
  return length;
}

class Expander {
 public:
  explicit Expander(const isa::Target* target) : target_(target != nullptr ? target : &isa::all_targets().front()) {}

  Expansion run(std::string_view source) {
    try {
      expand(split_without_comments(source));
    } catch (const InputError& error) {
      result_.error = error.what();
      result_.lines.push_back(line_);
    }
    return std::move(result_);
  }

 private:
  int64_t value_of(std::string_view text) const {
    return to_number(evaluate(text, *target_, [&](const std::string& name, unsigned) {
      const auto known = numbers_.find(name);
      if (known == numbers_.end()) throw InputError(formatted("'{}' is not a constant here", name));
      return Value{known->second};
    }));
  }

  // The functions that ask about the target are left to the assembler proper, which is sure to know it.
  std::optional<int64_t> value_if_constant(std::string_view text) const {
    if (text.find("gprs(") != std::string_view::npos) return std::nullopt;
    try {
      return value_of(text);
    } catch (const InputError&) {
      return std::nullopt;
    }
  }

  void emit(std::string_view text) {
    result_.text.append(text).push_back('\n');
    result_.lines.push_back(line_);
  }

  void expand(Lines lines) {
    if (++depth_ > kMaxNesting) throw InputError("macros and conditions are nested too deeply");
    while (!lines.empty()) {
      line_ = lines[0].number;
      const std::string_view text = lines[0].text;
      lines = lines.subspan(1);
      expand_line(text, lines);
    }
    --depth_;
  }

  void expand_line(std::string_view text, Lines& following) {
    Cursor cursor(text);
    std::string_view word = cursor.peek_word();
    for (; !word.empty() && cursor.accept(word) && cursor.accept(":"); word = cursor.peek_word()) {
      defined_.emplace(word);
      emit(formatted("{}:", word));
      text = cursor.rest();
    }
    const std::string_view rest = trim(cursor.rest());
    if (word == ".macro") return define_macro(rest, take_block(following, {".macro"}, {".endm", ".endmacro"}));
    if (word == ".rept" || word == ".irp")
      return repeat(word, rest, take_block(following, {".rept", ".irp"}, {".endr"}));
    if (word.starts_with(".if")) return choose(word, rest, following);
    if (word == ".error") throw InputError(Cursor(rest).string());
    if (word == ".purgem") return static_cast<void>(macros_.erase(std::string(rest)));
    if (word == ".amdgpu_metadata") return copy_metadata(text, following);
    if (word == ".set" || word == ".equ") {
      const std::string name = cursor.name();
      cursor.expect(",");
      return assign(name, cursor.rest());
    }
    if (!word.empty() && rest.starts_with('=')) return assign(std::string(word), rest.substr(1));
    if (const auto macro = macros_.find(word); macro != macros_.end()) return invoke(Macro(macro->second), rest);
    const bool names_symbols = word.empty() || word == ".globl" || word == ".global" || word == ".type" ||
                               word == ".weak" || word == ".local" || word == ".hidden" || word == ".protected";
    if (names_symbols || rest.find('"') != std::string_view::npos) return emit(text);
    const std::string operands = with_numbers(rest);
    emit(formatted("{} {}", word, word.starts_with('.') ? operands : folded(operands)));
  }

  // The lines before the matching closer, which is taken too.
  static Lines take_block(Lines& lines, const std::set<std::string_view>& openers,
                          const std::set<std::string_view>& closers) {
    unsigned depth = 1;
    for (size_t index = 0; index < lines.size(); ++index) {
      const std::string_view word = word_at(trim(lines[index].text));
      depth += openers.contains(word.starts_with(".if") ? ".if" : word) ? 1 : 0;
      if (closers.contains(word) && --depth == 0) return std::exchange(lines, lines.subspan(index + 1)).first(index);
    }
    throw InputError(formatted("{} is missing", *closers.begin()));
  }

  void copy_metadata(std::string_view opener, Lines& lines) {
    emit(opener);
    for (; !lines.empty() && !trim(lines[0].text).starts_with(".end_amdgpu_metadata"); lines = lines.subspan(1)) {
      line_ = lines[0].number;
      emit(lines[0].text);
    }
  }

  // The assembler proper gets a symbol's first value, for the lines before it and for the symbol table.
  void assign(const std::string& name, std::string_view expression) {
    const std::optional<int64_t> value = value_if_constant(expression);
    const bool is_reassigned = value && numbers_.contains(name);
    if (!is_reassigned)
      emit(formatted(".set \"{}\", {}", name, value ? std::to_string(*value) : with_numbers(expression)));
    if (value) numbers_[name] = *value;
    defined_.insert(name);
  }

  void define_macro(std::string_view heading, Lines body) {
    const std::string_view name = word_at(heading);
    if (name.empty()) throw InputError("expected the macro's name");
    Macro& macro = macros_[std::string(name)] = {.defaults = {}, .body = {body.begin(), body.end()}};
    for (const std::string& parameter : split_arguments(heading.substr(name.size()))) {
      const size_t equals = parameter.find('=');
      if (parameter.empty()) continue;
      macro.defaults.emplace_back(word_at(parameter), equals == std::string::npos ? "" : parameter.substr(equals + 1));
    }
  }

  void invoke(Macro macro, std::string_view text) {
    size_t position = 0;
    for (const std::string& argument : split_arguments(text)) {
      const std::string_view name = word_at(argument);
      const std::string_view after = trim(std::string_view(argument).substr(name.size()));
      const auto named = std::ranges::find(macro.defaults, name, &Arguments::value_type::first);
      if (named != macro.defaults.end() && after.starts_with('=') && !after.starts_with("==")) {
        named->second = after.substr(1);
        continue;
      }
      if (position == macro.defaults.size()) throw InputError("the macro has too many arguments");
      if (!argument.empty()) macro.defaults[position].second = argument;
      ++position;
    }
    expand_with(macro.body, macro.defaults);
    ++invocations_;
  }

  void expand_with(Lines body, const Arguments& arguments) {
    std::vector<Line> lines;
    lines.reserve(body.size());
    spend(1);
    for (const Line& line : body) {
      lines.push_back({arguments.empty() && line.text.find("\\@") == std::string::npos
                           ? line.text
                           : with_arguments(line.text, arguments, invocations_),
                       line.number});
      spend(lines.back().text.size() + sizeof(Line));
    }
    expand(lines);
  }

  void spend(size_t bytes) {
    expanded_bytes_ += bytes;
    if (expanded_bytes_ > kMaxExpandedBytes) throw InputError("macros make too much text");
  }

  void repeat(std::string_view directive, std::string_view text, Lines body) {
    if (directive == ".rept") {
      for (int64_t count = value_of(text); count > 0; --count) expand_with(body, {});
      return;
    }
    const std::vector<std::string> pieces = split_arguments(text);
    for (size_t index = 1; index < pieces.size(); ++index) expand_with(body, {{pieces[0], pieces[index]}});
  }

  bool holds(std::string_view directive, std::string_view text) const {
    if (directive == ".else") return true;
    if (directive == ".if" || directive == ".ifne" || directive == ".elseif") return value_of(text) != 0;
    if (directive == ".ifeq") return value_of(text) == 0;
    if (directive == ".ifgt" || directive == ".ifle") return (value_of(text) > 0) == (directive == ".ifgt");
    if (directive == ".iflt" || directive == ".ifge") return (value_of(text) < 0) == (directive == ".iflt");
    if (directive == ".ifdef" || directive == ".ifndef") return defined_.contains(text) == (directive == ".ifdef");
    if (directive == ".ifb" || directive == ".ifnb") return text.empty() == (directive == ".ifb");
    throw InputError(formatted("the directive {} is not supported", directive));
  }

  void choose(std::string_view directive, std::string_view condition, Lines& following) {
    const Lines block = take_block(following, {".if"}, {".endif"});
    size_t start = 0;
    unsigned depth = 0;
    for (size_t index = 0; index < block.size(); ++index) {
      const std::string_view text = trim(block[index].text);
      const std::string_view word = word_at(text);
      depth += static_cast<int>(word.starts_with(".if")) - static_cast<int>(word == ".endif");
      if (depth != 0 || (word != ".else" && word != ".elseif")) continue;
      if (holds(directive, condition)) return expand(block.subspan(start, index - start));
      directive = word;
      condition = trim(text.substr(word.size()));
      start = index + 1;
      line_ = block[index].number;
    }
    if (holds(directive, condition)) expand(block.subspan(start));
  }

  // A word before a colon is a modifier, as in offset:4, unless it starts a range of registers.
  std::string with_numbers(std::string_view rest) const {
    if (numbers_.empty()) return std::string(rest);
    std::string text;
    bool is_in_brackets = false;
    while (!rest.empty()) {
      const std::string_view word = is_word_letter(rest[0]) ? word_at(rest) : rest.substr(0, 1);
      rest.remove_prefix(word.size());
      is_in_brackets = word == "[" || (is_in_brackets && word != "]");
      const auto known = numbers_.find(word);
      const bool is_name = rest.starts_with('[') || rest.starts_with('@') || (rest.starts_with(':') && !is_in_brackets);
      text += known == numbers_.end() || is_name ? std::string(word) : std::to_string(known->second);
    }
    return text;
  }

  std::string folded(std::string_view rest) const {
    std::string text;
    while (!rest.empty()) {
      const std::string_view expression = rest.substr(0, length_of_expression(rest));
      const bool is_compound =
          expression.find_first_of("+-*/%<>&|^~(", expression.find_first_not_of(" \t-")) != std::string_view::npos ||
          trim(expression).starts_with("--");
      if (const std::optional<int64_t> value = is_compound ? value_if_constant(expression) : std::nullopt) {
        text += std::to_string(*value);
        rest.remove_prefix(expression.size());
      }
      const size_t length = std::min(rest.find_first_of(",:[("), rest.size() - 1) + 1;
      text += rest.substr(0, length);
      rest.remove_prefix(std::min(length, rest.size()));
    }
    return text;
  }

  const isa::Target* target_;
  Expansion result_;
  std::map<std::string, int64_t, std::less<>> numbers_;
  std::set<std::string, std::less<>> defined_;
  std::map<std::string, Macro, std::less<>> macros_;
  unsigned line_ = 0;
  unsigned depth_ = 0;
  unsigned invocations_ = 0;
  size_t expanded_bytes_ = 0;
};

}  // namespace

Expansion expand_macros(std::string_view source, const isa::Target* target) { return Expander(target).run(source); }

}  // namespace wavecc::assembly
