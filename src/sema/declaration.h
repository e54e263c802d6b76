// The entities that a program declares. Each is filled in only as far as a kernel has needed it: see Unit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sema/type.h"
#include "skim/access.h"
#include "support/source_location.h"

namespace wavecc::ir {
enum class Op : uint8_t;
}

namespace wavecc::sema {

struct ClassLayout;  // sema/layout.h
struct Constant;     // sema/constants/constant.h
struct Expression;
struct Function;
struct Statement;
// What semantic analysis keeps in order to check the rest of a declaration later. Later stages have no use for it.
struct ClassSource;
struct FunctionSource;
struct Scope;
struct TemplateSource;
struct VariableSource;

enum class DeclarationKind : uint8_t {
  Namespace,
  Class,
  Enumeration,
  Enumerator,
  Function,
  Variable,
  Field,
  Template,
  Alias,
  Binding,
};

struct Declaration {
  explicit Declaration(DeclarationKind declaration_kind) : kind(declaration_kind) {}
  Declaration(const Declaration&) = delete;
  Declaration& operator=(const Declaration&) = delete;
  virtual ~Declaration() = default;

  template <typename T>
  T* as() {
    return kind == T::kKind ? static_cast<T*>(this) : nullptr;
  }
  template <typename T>
  const T* as() const {
    return kind == T::kKind ? static_cast<const T*>(this) : nullptr;
  }

  DeclarationKind kind;
  uint32_t serial = 0;  // counts the unit's declarations in order of creation
  // Empty when unnamed. Operators are "operator+", "operator()", "operator new[]"; `typedef struct {} S` is named S.
  std::string_view name;
  SourceLocation location;
  Declaration* parent = nullptr;  // a namespace, class, enumeration or function; null only for the global namespace
  // Tells apart local entities, unnamed classes and closures that have the same parent and name: 0, 1, ...
  uint32_t discriminator = 0;

  // Set in a specialization of a class, function or variable template: an argument per parameter, a pack being one.
  Template* primary = nullptr;
  TemplateArguments template_arguments;
};

template <DeclarationKind Kind>
struct DeclarationOf : Declaration {
  static constexpr DeclarationKind kKind = Kind;
  DeclarationOf() : Declaration(Kind) {}
};

struct Namespace : DeclarationOf<DeclarationKind::Namespace> {
  bool is_inline = false;
  Scope* scope = nullptr;
};

struct Template : DeclarationOf<DeclarationKind::Template> {
  // A function template's type as declared, with dependent forms. Set before any specialization exists.
  const Type* pattern = nullptr;
  TemplateSource* source = nullptr;
};

struct Enumerator : DeclarationOf<DeclarationKind::Enumerator> {
  const Type* type = nullptr;
  int64_t value = 0;
};

struct Enumeration : DeclarationOf<DeclarationKind::Enumeration> {
  const Type* type = nullptr;
  const Type* underlying = nullptr;
  const Type* promoted = nullptr;  // what an unscoped enumeration becomes in arithmetic
  uint32_t alignment = 0;          // from alignas or an attribute; 0 without
  bool is_scoped = false;
  bool has_fixed_type = false;
  std::vector<Enumerator*> enumerators;
  Scope* scope = nullptr;
};

// A non-static data member. An anonymous struct or union is an unnamed field of class type.
struct Field : DeclarationOf<DeclarationKind::Field> {
  const Type* type = nullptr;
  uint32_t index = 0;  // in Class::fields
  std::optional<uint32_t> bit_width;
  uint32_t alignment = 0;  // from alignas or an attribute; 0 without
  bool is_packed = false;
  bool is_mutable = false;
  bool no_unique_address = false;
  VariableSource* source = nullptr;

  Class& owner() const;
  bool is_padding() const { return bit_width && name.empty(); }
};

struct BaseClass {
  Class* record = nullptr;
  bool is_virtual = false;
  skim::Access access = skim::Access::Public;
};

// A struct, class, union or closure. The members after `is_complete` are valid once Unit::require_complete has run.
struct Class : DeclarationOf<DeclarationKind::Class> {
  const Type* type = nullptr;
  bool is_union = false;
  bool is_closure = false;  // its fields are the captures, and its operator() an ordinary member

  bool is_complete = false;
  std::vector<BaseClass> bases;  // direct ones, as declared
  std::vector<Field*> fields;
  std::vector<Function*> virtual_functions;  // those declared here, overriders and an implicit destructor included
  uint32_t alignment = 0;                    // from alignas or an attribute; 0 without
  uint32_t max_field_alignment = 0;          // from #pragma pack; 0 without
  bool is_packed = false;
  bool is_final = false;
  bool is_empty = false;
  bool is_polymorphic = false;     // has a virtual function, perhaps inherited
  bool has_virtual_bases = false;  // perhaps indirect ones
  bool is_pod_for_layout = false;  // a POD as C++03 defines it, so that its tail padding is not reused

  const ClassLayout* layout = nullptr;  // the cache of layout_of
  ClassSource* source = nullptr;

  bool is_dynamic() const { return is_polymorphic || has_virtual_bases; }
};

inline Class& Field::owner() const { return *static_cast<Class*>(parent); }

// __attribute__((wavecc_op("name", operand))), by which the device library names what the GPU itself provides.
struct BuiltinOperation {
  std::string_view name;     // empty without the attribute
  std::optional<ir::Op> op;  // none if it names an instruction, or nothing
  std::optional<int64_t> operand;
};

enum class Storage : uint8_t { Automatic, Parameter, Static };
// Of a static variable. Device code refers to a Host variable only if it is a constant, which can be copied over.
enum class MemorySpace : uint8_t { Host, Device, Constant, Shared, Managed };

struct Variable : DeclarationOf<DeclarationKind::Variable> {
  const Type* type = nullptr;  // a parameter keeps its const and __restrict__ here
  Storage storage = Storage::Automatic;
  MemorySpace space = MemorySpace::Device;
  uint32_t alignment = 0;  // from alignas or an attribute; 0 without
  bool is_constexpr = false;
  bool is_extern = false;  // not defined in this unit; with Shared, the launch's dynamic shared memory
  bool is_inline = false;  // other units may define it too: inline, or part of a template
  bool has_internal_linkage = false;
  bool has_c_linkage = false;
  bool is_grid_constant = false;
  BuiltinOperation builtin;

  // A prvalue of the variable's type, or the glvalue that a reference binds to. Without one an automatic or shared
  // variable is indeterminate and any other is zero. For a static variable, call Unit::require_definition first.
  const Expression* initializer = nullptr;
  const Constant* constant = nullptr;  // the constant evaluator's cache
  Variable* original = nullptr;        // the local constant that this one stands for in a lambda; they have one address
  VariableSource* source = nullptr;
};

enum class FunctionKind : uint8_t { Ordinary, Constructor, Destructor, Conversion };
enum class ExecutionSpace : uint8_t { Host, Device, HostDevice, Kernel };
enum class Inlining : uint8_t { Default, Always, Never };

// One step of a constructor before its body; each is a full-expression. With neither base nor fields, the constructor
// delegates, and `value` initialises the whole object.
struct MemberInitializer {
  Class* base = nullptr;
  bool is_virtual_base = false;     // runs only in the constructor of a complete object
  std::vector<Field*> fields = {};  // the member, after any anonymous structs and unions that hold it
  const Expression* value = nullptr;
};

struct LaunchBounds {
  uint32_t max_threads = 0;  // 0 when not given
  uint32_t min_blocks = 0;
  uint32_t max_registers = 0;  // from __maxnreg__
};

struct Function : DeclarationOf<DeclarationKind::Function> {
  const Type* type =
      nullptr;  // without noexcept, which is evaluated when needed; constructors and destructors return void
  FunctionKind function_kind = FunctionKind::Ordinary;
  ExecutionSpace space = ExecutionSpace::Host;
  Inlining inlining = Inlining::Default;
  bool has_this = false;  // a non-static member of `parent`
  bool is_constexpr = false;
  bool is_consteval = false;
  bool is_inline = false;  // other units may define it too: inline, in a class, or part of a template
  bool has_internal_linkage = false;
  bool has_c_linkage = false;
  bool is_noreturn = false;
  bool is_virtual = false;
  bool is_pure = false;
  bool is_final = false;
  std::vector<Function*> overridden;  // every virtual function of every base that this one overrides
  BuiltinOperation builtin;

  // Valid once Unit::require_definition has returned true.
  LaunchBounds launch_bounds;
  std::vector<Variable*> parameters;
  // Virtual bases, other bases, then fields, in the order they run. What needs no initialisation is left out.
  std::vector<MemberInitializer> initializers;
  // After its body a destructor destroys the fields (unless it is a union's) and bases, which are not listed.
  const Statement* body = nullptr;
  const Variable* named_result =
      nullptr;  // the local that every `return` names, which may be built in the result's place

  FunctionSource* source = nullptr;

  const Type* result_type() const { return type->element; }
  Class* owner() const { return parent->as<Class>(); }
};

// With its namespaces, classes and template arguments, for diagnostics.
std::string qualified_name(const Declaration& declaration);

}  // namespace wavecc::sema
