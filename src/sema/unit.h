// The front end's entry: one translation unit as the device sees it. Its declarations are indexed at the start, and
// each is parsed and checked when something first asks for it. Errors go to the diagnostics and are reported once.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sema/declaration.h"
#include "sema/type.h"
#include "support/arena.h"
#include "support/source_location.h"

namespace wavecc {
class Diagnostics;
class Preprocessor;
struct Token;
}  // namespace wavecc

namespace wavecc::sema {

struct Context;
struct HostLambda;

// Bounds the time that a unit spends on constant evaluations that never end.
struct EvaluationBudget {
  uint64_t most_steps = uint64_t{1} << 25;  // for one evaluation
  unsigned overruns = 0;                    // how many have needed more
};

class Unit {
 public:
  // `tokens` is the preprocessed unit; `preprocessor` supplies the parts of the device library as they are needed.
  // `default_space` is that of the user's functions and variables that name none.
  Unit(std::span<const Token> tokens, Preprocessor& preprocessor, Diagnostics& diagnostics,
       EvaluationBudget budget = {}, ExecutionSpace default_space = ExecutionSpace::Host);
  ~Unit();

  TypeTable& types();
  Arena& arena();
  Diagnostics& diagnostics();
  EvaluationBudget& evaluation_budget() { return evaluation_budget_; }

  // Asked, after an error deep in a library, for the line of host code that led to a kernel. It may take long.
  std::function<SourceLocation(const Function& kernel)> find_launch_origin;

  // What the unit offers the host and other units, in source order. Those with errors are left out.
  // Kernels that are defined here: all but templates, with explicit specializations and instantiations.
  std::vector<Function*> kernels();
  // The specializations of kernel templates that host code uses. If only the host compiler can tell, there is no
  // answer, and the unit must not be used again.
  std::optional<std::vector<Function*>> kernels_used_by_host();
  // __device__, __constant__ and __managed__ variables at namespace scope.
  std::vector<Variable*> device_variables();
  // The __device__ functions that another unit could call, for separate compilation.
  std::vector<Function*> exported_functions();

  // Checks the body, instantiating or synthesising it if need be. False if it has errors or is not defined in this
  // unit; has_errors tells which. Whoever finds a call to a function that is defined nowhere reports that.
  bool require_definition(Function& function);
  bool has_errors(const Function& function) const;
  // The same for constant evaluation, which does not mind a throw or a host call on a path that it does not take.
  bool require_body(Function& function);
  const Type* type_with_noexcept(Function& function);
  // Checks a static variable's initializer and sets is_extern. False if it has errors.
  bool require_definition(Variable& variable);
  // Resolves the bases and fields. Throws InputError if that is impossible, which it never is for an object's class.
  void require_complete(Class& record);

  // The destructor of a class or of an array's elements; null if there is nothing to run.
  Function* destructor_of(const Type* type);
  // Whether an object may be moved by copying its bytes, so that it can be passed and returned in registers.
  bool is_trivial_for_calls(const Type* type);

  // For rebuilding the template arguments that the host compiler reports. Each returns null after reporting an error
  // at `where`. Arguments may be flat or have their packs grouped; missing ones take their defaults.
  Namespace& global_namespace();
  // A namespace, class, enumeration, class template, variable, or function that is not overloaded. The empty name is
  // the anonymous namespace.
  Declaration* find_member(Declaration& scope, std::string_view name, SourceLocation where);
  // Among overloads: the specialization for `arguments` if there are any, and otherwise the one with `parameters`.
  Function* find_function(Declaration& scope, std::string_view name, TemplateArguments arguments,
                          std::span<const Type* const> parameters, SourceLocation where);
  Class* specialize_class(Template& primary, TemplateArguments arguments, SourceLocation where);
  // The specialization of the kernel template whose definition has its name at `name_location`. The host cannot tell
  // apart templates that one macro defines, so `name` is needed as well.
  Function* specialize_kernel(std::string_view name, SourceLocation name_location, TemplateArguments arguments);
  // It is among device_variables() from then on.
  Variable* specialize_variable(Template& primary, TemplateArguments arguments, SourceLocation where);
  // A new closure each time.
  Class* extended_lambda(const HostLambda& lambda);

 private:
  EvaluationBudget evaluation_budget_;
  std::unique_ptr<Context> context_;
  std::vector<Variable*> specialized_variables_;
};

}  // namespace wavecc::sema
