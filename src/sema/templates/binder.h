// Binds a template's parameters one by one, so that each parameter's type and default see those before it.
#pragma once

#include <optional>

#include "sema/context.h"
#include "sema/templates/substitution.h"

namespace wavecc::sema {

// Where a function gives nothing or false, substitution has failed and `failure` says why.
class Binder {
 public:
  Binder(Context& context, const Template& pattern) : context_(context), source_(*pattern.source) {}

  bool is_done() const { return arguments_.size() == source_.parameters().size(); }
  size_t index() const { return arguments_.size(); }
  const skim::TemplateParameter& parameter() const { return source_.parameters()[index()]; }
  TemplateArguments arguments() const { return arguments_; }

  // For the next parameter, or for an element of it if it is a pack ([temp.arg]).
  std::optional<TemplateArgument> convert(const WrittenArgument& written);
  bool bind(const WrittenArgument& written);
  bool bind_pack(WrittenArguments elements, TemplateArguments converted = {});
  bool has_default() const;
  bool bind_default();
  // To what was deduced for it, after any `written` elements of a pack, or else to its default.
  bool bind_deduced(const TemplateArgument& deduced, TemplateArguments written = {});
  void bind_converted(TemplateArguments arguments) { arguments_.append(arguments); }

  SubstitutionFailure failure;

 private:
  std::nullopt_t fail(SourceLocation where, const char* message);
  const Type* parameter_type();
  const Pattern& default_pattern();
  std::optional<TemplateArgument> convert_template(const TemplateArgument& value, SourceLocation where);
  std::optional<TemplateArgument> convert_value(const WrittenArgument& written);

  Context& context_;
  TemplateSource& source_;
  ArgumentList arguments_;
};

// A scope in which the first parameters of the header stand for the arguments.
Scope* bind_parameters(Context& context, const skim::TemplateHeader& header, Scope* parent,
                       TemplateArguments arguments);
// The same with each parameter bound to itself, which sets the template's generic_arguments. Patterns are parsed in it.
Scope* generic_scope(Context& context, const Template& pattern);

}  // namespace wavecc::sema
