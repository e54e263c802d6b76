// PTX as it is written. All the names point into the text.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "ptx/scanner.h"
#include "ptx/types.h"
#include "support/small_vector.h"

namespace wavecc::ptx {

struct Operand {
  enum class Kind : uint8_t {
    Name,     // a register, variable, function or label, plus `bits` bytes; "_" discards a result
    Element,  // name[bits]
    Integer,  // `bits`
    Real,     // `bits` are a double's
    Single,   // `bits` are a float's
    Vector,   // {a, b}
    Address,  // [a + b]: the sum of the elements
    Image,    // [texture, {x, y}]
    Pair,     // a|b
    List,     // (a, b)
  };

  Kind kind = Kind::Name;
  bool is_negated = false;  // !p or -a
  std::string_view name = {};
  std::string_view selector = {};  // what follows a dot, as in %tid.x or a.b0
  uint64_t bits = 0;
  std::vector<Operand> elements = {};

  bool is_number() const { return kind == Kind::Integer || kind == Kind::Real || kind == Kind::Single; }
};

struct Initialiser {
  uint64_t offset = 0;  // in bytes
  Operand value;
};

struct Variable {
  SourceLocation location;
  Space space = Space::Register;
  ir::Linkage linkage = ir::Linkage::Internal;
  bool is_extern = false;
  bool is_array = false;
  bool is_managed = false;
  bool is_pointer = false;  // a kernel's parameter with .ptr
  DataType type;
  unsigned vector_size = 1;
  uint32_t alignment = 1;
  uint64_t bytes = 0;
  std::string_view name;
  std::optional<uint64_t> numbered;  // name<n> declares name0 to name(n - 1)
  std::vector<Initialiser> initialisers;
};

struct Operation {
  SourceLocation location;
  std::string_view opcode;
  SmallVector<std::string_view, 4> modifiers;
  Operand guard;  // @p; the name is empty without one
  std::vector<Operand> operands;
};

struct Label {
  SourceLocation location;
  std::string_view name;
  std::vector<Operand> targets;  // of a .branchtargets, which marks no place in the code
};

enum class Mark : uint8_t { OpenScope, CloseScope, NoUnroll };

using Statement = std::variant<Operation, Label, Variable, Mark>;

struct Function {
  SourceLocation location;
  std::string_view name;
  ir::Linkage linkage = ir::Linkage::Internal;
  bool is_kernel = false;
  bool is_defined = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::optional<uint32_t> max_block_threads;
  uint32_t min_resident_blocks = 1;
  uint32_t max_registers = 0;
  std::vector<Statement> body;
};

struct Alias {
  SourceLocation location;
  std::string_view name;
  std::string_view target;
};

struct Module {
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<Alias> aliases;
};

// These throw InputError. The braces of an asm statement need not match, since a later one may close them.
Module parse_module(const Text& text);
std::vector<Statement> parse_statements(const Text& text);

}  // namespace wavecc::ptx
