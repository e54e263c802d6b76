#include "sema/context.h"

#include "lexer/preprocessor.h"
#include "sema/names/scope.h"

namespace wavecc::sema {

Context::Context(Unit& owner, Preprocessor& tokens_source, Diagnostics& sink)
    : unit(owner),
      preprocessor(tokens_source),
      diagnostics(sink),
      types(arena),
      names(tokens_source.identifiers()),
      skimmer(names, arena) {}

const Token* Cursor::expect(TokenKind kind) {
  if (at(kind)) return token++;
  if (kind == TokenKind::identifier) throw Rejection(here(), "expected identifier").hard();
  throw Rejection(here(), "expected '{}'", spelling(kind)).hard();
}

const Token* Cursor::point() const {
  const bool is_in_template = !scope || scope->is_instantiation || scope->kind == ScopeKind::TemplateParameters;
  return is_in_template ? point_of_instantiation : token;
}

void Context::expect_semicolon(std::string_view after) {
  if (accept(TokenKind::semicolon)) return;
  SourceLocation where = token[-1].location;
  if (!diagnostics.sources().expansion_of(where)) where.offset += token[-1].text().size();
  throw Rejection(where, "expected ';' after {}", after).hard();
}

FileOrigin Context::origin_of(SourceLocation location) const {
  const SourceFile* file = diagnostics.sources().file_of(location);
  return file ? file->origin : FileOrigin::user;
}

void Context::assign_discriminator(Declaration& declaration) {
  declaration.discriminator = discriminators[{declaration.parent->serial, declaration.name}]++;
}

Detour::Detour(Context& context, const Token* token, Scope* scope) : context_(context), saved_(context) {
  context.limits.check_stack(token ? token->location : SourceLocation());
  static_cast<Cursor&>(context) = {.token = token, .scope = scope, .point_of_instantiation = context.point()};
}

Nested::Nested(Context& context) : level_(context.nesting, context.nesting + 1) {
  context.limits.check_stack(context.here());
  if (context.nesting <= kMaxNesting) return;
  throw Rejection(context.here(), "nesting level exceeded maximum of {}", kMaxNesting).hard();
}

}  // namespace wavecc::sema
