// A recursive-descent parser for PTX's directives and statements.
#include <algorithm>
#include <bit>
#include <span>
#include <utility>

#include "ptx/operand_parser.h"
#include "ptx/syntax.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::ptx {
namespace {

using TokenKind = Token::Kind;

constexpr uint64_t kMaxVariableBytes = uint64_t{1} << 40;
constexpr uint64_t kMaxAlignment = uint64_t{1} << 16;
constexpr size_t kMaxDimensions = 32;
constexpr uint64_t kMaxBlockThreads = 1024;

class Parser {
 public:
  explicit Parser(const Text& text) : in_(text), characters_(text.characters) {}

  Module module() {
    Module result;
    if (!in_.accept_dotted("version")) in_.fail_expecting("'.version'");
    in_.expect(TokenKind::Real, "a version number");
    while (!in_.is_at(TokenKind::End)) {
      if (!skip_directive()) declaration(result);
    }
    return result;
  }

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    while (!in_.is_at(TokenKind::End)) statement(all);
    return all;
  }

 private:
  [[noreturn]] void fail(const std::string& why) const { throw InputError(why, in_.next().location); }

  std::string_view name() { return in_.expect(TokenKind::Name, "a name").text; }
  bool is_at_dotted(std::string_view word) const { return in_.is_at(TokenKind::Dotted) && in_.next().text == word; }

  void skip_past(std::string_view punctuator) {
    while (!in_.is_at(TokenKind::End) && !in_.is_at(punctuator)) in_.take();
    in_.expect(punctuator);
  }

  // Those that mean nothing for the code. Each instruction is checked by itself, so the target is one of them.
  bool skip_directive() {
    if (is_at_dotted("file") || is_at_dotted("loc")) {
      in_.skip_line();
    } else if (in_.accept_dotted("target")) {
      do {
        // Compilers for the first GPUs named this whether or not the module had any doubles.
        if (name() == "map_f64_to_f32" && characters_.find(".f64") != std::string_view::npos)
          fail("map_f64_to_f32 is not supported in a module that has .f64");
      } while (in_.accept(","));
    } else if (in_.accept_dotted("address_size")) {
      if (in_.next().bits != 64) fail("only 64-bit addresses are supported");
      in_.take();
    } else if (in_.accept_dotted("section")) {
      skip_past("}");
    } else if (in_.accept_dotted("pragma")) {
      skip_past(";");
    } else {
      return in_.accept(";");
    }
    return true;
  }

  void declaration(Module& module) {
    const SourceLocation location = in_.next().location;
    if (in_.accept_dotted("alias")) {
      const std::string_view alias = name();
      in_.expect(",");
      return module.aliases.push_back({location, alias, name()});
    }
    const bool is_extern = in_.accept_dotted("extern");
    ir::Linkage linkage = is_extern || in_.accept_dotted("visible") ? ir::Linkage::External : ir::Linkage::Internal;
    if (in_.accept_dotted("weak") || in_.accept_dotted("common")) linkage = ir::Linkage::Shareable;
    if (is_at_dotted("entry") || is_at_dotted("func")) return module.functions.push_back(function(linkage));
    for (Variable& variable : variables()) {
      variable.linkage = linkage;
      variable.is_extern = is_extern;
      module.variables.push_back(std::move(variable));
    }
  }

  Function function(ir::Linkage linkage) {
    Function result;
    result.linkage = linkage;
    result.is_kernel = in_.take().text == "entry";
    if (!result.is_kernel) result.results = parameters();
    result.location = in_.next().location;
    result.name = name();
    result.parameters = parameters();
    while (function_directive(result)) continue;
    result.is_defined = in_.is_at("{");
    for (int depth = 0; result.is_defined;) {
      if (in_.is_at(TokenKind::End)) in_.fail_expecting("'}'");
      depth += in_.is_at("{") ? 1 : in_.is_at("}") ? -1 : 0;
      statement(result.body);
      if (depth == 0) break;
    }
    return result;
  }

  bool function_directive(Function& function) {
    if (in_.accept_dotted("maxntid") || in_.accept_dotted("reqntid")) {
      uint64_t threads = 1;
      do {
        threads = std::min(threads * std::min(parse_integer(in_), kMaxBlockThreads), kMaxBlockThreads);
      } while (in_.accept(","));
      if (threads == 0) fail("a block needs at least one thread");
      function.max_block_threads = threads;
    } else if (in_.accept_dotted("minnctapersm") || in_.accept_dotted("maxnctapersm")) {
      // The second is the older name of the first.
      function.min_resident_blocks = std::min<uint64_t>(parse_integer(in_), UINT32_MAX);
    } else if (in_.accept_dotted("maxnreg")) {
      function.max_registers = std::min<uint64_t>(parse_integer(in_), UINT32_MAX);
    } else if (in_.accept_dotted("pragma")) {
      skip_past(";");
    } else {
      return in_.accept_dotted("noreturn");
    }
    return true;
  }

  std::vector<Variable> parameters() {
    std::vector<Variable> all;
    if (!in_.accept("(") || in_.accept(")")) return all;
    do {
      all.push_back(declarator(specifiers()));
    } while (in_.accept(","));
    in_.expect(")");
    return all;
  }

  uint32_t alignment() {
    const uint64_t bytes = in_.expect(TokenKind::Integer, "an alignment").bits;
    if (!std::has_single_bit(bytes) || bytes > kMaxAlignment) fail("an alignment must be a power of two up to 65536");
    return bytes;
  }

  Variable specifiers() {
    Variable result;
    const std::optional<Space> space = in_.is_at(TokenKind::Dotted) ? find_space(in_.next().text) : std::nullopt;
    if (!space && in_.is_at(TokenKind::Dotted))
      fail(formatted("the directive '.{}' is not supported", in_.next().text));
    if (!space) in_.fail_expecting("a declaration");
    result.space = *space;
    in_.take();
    std::optional<DataType> type;
    while (in_.is_at(TokenKind::Dotted)) {
      const Token word = in_.take();
      if (word.text == "align") {
        // After .ptr it is that of what the pointer leads to.
        const uint32_t bytes = alignment();
        if (!result.is_pointer) result.alignment = bytes;
      } else if (word.text == "v2" || word.text == "v4") {
        result.vector_size = word.text == "v2" ? 2 : 4;
      } else if (word.text == "b128" && !type && result.vector_size == 1) {
        type = kU64;
        result.vector_size = 2;
      } else if (word.text == "attribute" && *space == Space::Global) {
        in_.expect("(");
        if (!in_.accept_dotted("managed")) fail("the only attribute that is supported is .managed");
        in_.expect(")");
        result.is_managed = true;
      } else if (word.text == "ptr" || (result.is_pointer && word.text == "global")) {
        result.is_pointer = true;
      } else {
        const bool is_repeated = type.has_value();
        type = find_type(word.text);
        if (!type || is_repeated || (type->bits < 8 && !(type->is_predicate() && *space == Space::Register)))
          throw InputError(formatted("'.{}' is not supported in this declaration", word.text), word.location);
      }
    }
    if (!type) in_.fail_expecting("a type");
    result.type = *type;
    result.bytes = uint64_t{type->bytes()} * result.vector_size;
    result.alignment = std::max<uint32_t>(result.alignment, result.bytes);
    return result;
  }

  Variable declarator(Variable variable) {
    variable.location = in_.next().location;
    variable.name = name();
    if (in_.accept("<")) {
      variable.numbered = in_.expect(TokenKind::Integer, "a count").bits;
      in_.expect(">");
    }
    std::vector<uint64_t> extents;  // 0 where none is given
    while (in_.accept("[")) {
      extents.push_back(in_.is_at("]") ? 0 : parse_integer(in_));
      in_.expect("]");
    }
    variable.is_array = !extents.empty();
    if (extents.size() > kMaxDimensions) fail("this array has too many dimensions");
    if (variable.space == Space::Register ? variable.is_array : variable.numbered.has_value())
      fail("registers are declared with <count>, and arrays in memory with [count]");
    if (variable.vector_size > 1) extents.push_back(variable.vector_size);
    // The size of the whole, then of an element of each dimension.
    std::vector<uint64_t> sizes(extents.size() + 1, variable.type.bytes());
    for (size_t index = extents.size(); index-- != 0;) {
      if (extents[index] > kMaxVariableBytes / std::max<uint64_t>(sizes[index + 1], 1)) fail("this array is too large");
      sizes[index] = extents[index] * sizes[index + 1];
    }
    variable.bytes = sizes[0];
    if (!in_.accept("=")) return variable;
    if (variable.space != Space::Global && variable.space != Space::Constant)
      fail("only .global and .const variables can have initial values");
    variable.bytes = std::max(variable.bytes, initialiser(variable, sizes));
    return variable;
  }

  // Gives the size that the outermost list implies. ptxas packs the values end to end, even where an inner list is
  // short.
  uint64_t initialiser(Variable& variable, std::span<const uint64_t> sizes) {
    if (sizes.size() == 1) {
      variable.initialisers.push_back({variable.initialisers.size() * sizes[0], initial_value()});
      return sizes[0];
    }
    in_.expect("{");
    if (sizes[1] == 0) fail("only the first dimension may lack its size");
    uint64_t bytes = 0;
    for (bool has_more = !in_.is_at("}"); has_more; has_more = in_.accept(",")) {
      if (bytes >= (sizes[0] == 0 ? kMaxVariableBytes : sizes[0])) fail("there are too many initial values");
      initialiser(variable, sizes.subspan(1));
      bytes += sizes[1];
    }
    in_.expect("}");
    return bytes;
  }

  // A variable that can be named here has the same address in its own space as in the generic one.
  Operand initial_value() {
    Operand value = parse_scalar(in_);
    if (value.name != "generic" || !in_.accept("(")) return value;
    value.name = name();
    in_.expect(")");
    if (in_.is_at("+") || in_.is_at("-")) value.bits = parse_integer(in_);
    return value;
  }

  std::vector<Variable> variables() {
    const Variable common = specifiers();
    std::vector<Variable> all;
    do {
      all.push_back(declarator(common));
    } while (in_.accept(","));
    in_.expect(";");
    return all;
  }

  void statement(std::vector<Statement>& all) {
    if (in_.is_at("{") || in_.is_at("}")) {
      all.emplace_back(in_.take().text == "{" ? Mark::OpenScope : Mark::CloseScope);
    } else if (in_.accept_dotted("pragma")) {
      if (in_.next().text == "\"nounroll\"") all.emplace_back(Mark::NoUnroll);
      skip_past(";");
    } else if (skip_directive()) {
      return;
    } else if (in_.is_at(TokenKind::Dotted)) {
      std::vector<Variable> declared = variables();
      all.insert(all.end(), std::make_move_iterator(declared.begin()), std::make_move_iterator(declared.end()));
    } else {
      operation_or_label(all);
    }
  }

  void operation_or_label(std::vector<Statement>& all) {
    Operation result;
    if (in_.accept("@")) {
      result.guard.is_negated = in_.accept("!");
      result.guard.name = name();
    }
    result.location = in_.next().location;
    result.opcode = in_.expect(TokenKind::Name, "an instruction").text;
    if (result.guard.name.empty() && in_.accept(":")) return label({result.location, result.opcode, {}}, all);
    while (in_.is_at(TokenKind::Dotted)) result.modifiers.push_back(in_.take().text);
    auto is_at_end = [&] { return in_.is_at(";") || in_.is_at("}") || in_.is_at(TokenKind::End); };
    for (bool has_more = !is_at_end(); has_more; has_more = in_.accept(","))
      result.operands.push_back(result.opcode == "call" ? parse_call_operand(in_) : parse_operand(in_));
    if (!is_at_end()) in_.fail_expecting(formatted("';' after '{}'", result.opcode));
    all.emplace_back(std::move(result));
  }

  // A call's own arguments say all that its prototype or its list of targets would.
  void label(Label result, std::vector<Statement>& all) {
    if (in_.accept_dotted("callprototype") || in_.accept_dotted("calltargets")) return skip_past(";");
    for (bool has_more = in_.accept_dotted("branchtargets"); has_more; has_more = in_.accept(","))
      result.targets.push_back({.name = name()});
    all.emplace_back(std::move(result));
  }

  Scanner in_;
  std::string_view characters_;
};

}  // namespace

Module parse_module(const Text& text) { return Parser(text).module(); }
std::vector<Statement> parse_statements(const Text& text) { return Parser(text).statements(); }

}  // namespace wavecc::ptx
