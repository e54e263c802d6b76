// What the names in PTX stand for, scope by scope.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ir/builder.h"
#include "ptx/types.h"

namespace wavecc::ptx {

// Registers hold untyped bits in stack slots, so that PTX may branch freely. The optimiser makes values of them.
struct Symbol {
  enum class Kind : uint8_t { Register, Variable, Function };

  Kind kind = Kind::Register;
  Space space = Space::Register;
  DataType type = {};
  unsigned vector_size = 1;
  bool is_array = false;
  bool is_managed = false;  // the module's variable is a pointer to it
  bool is_kernel_argument = false;
  bool is_pointer = false;           // a kernel's argument that holds an address
  ir::Value address = {};            // in the current function
  uint32_t index = 0;                // without an address: among the module's variables or functions
  ir::Type result = ir::Type::Void;  // this and the next are a function's
  std::vector<ir::Type> parameters = {};

  // Of a variable or function.
  ir::Value pointer(ir::Builder& ir) const;
};

Symbol make_register(ir::Builder& ir, DataType type, unsigned vector_size = 1);
// These give and take an I32 or an I64, by the register's size. The bits above a narrow register's are unspecified.
ir::Value read_register(ir::Builder& ir, const Symbol& source, unsigned component = 0);
void write_register(ir::Builder& ir, const Symbol& target, ir::Value bits, unsigned component = 0);

struct Scope {
  // name<count>. Compilers declare far more than they use, so each is made when it is first named.
  struct Family {
    Symbol pattern;
    uint64_t count = 0;
  };

  std::map<std::string, Symbol, std::less<>> symbols;
  std::map<std::string, Family, std::less<>> families;
};

struct Names {
  // No brace closes these: that of the parameters, or of an asm statement's operands, and the function's own.
  static constexpr size_t kOutermostScopes = 2;

  const Scope* module = nullptr;
  std::vector<Scope> scopes;  // the innermost last
  ir::Value stack_top = {};   // the slot that holds alloca's pointer, once the function has needed it
  ir::Value stack_room = {};

  const Symbol* find(std::string_view name, ir::Builder& ir);
};

}  // namespace wavecc::ptx
