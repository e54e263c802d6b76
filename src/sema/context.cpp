// The token cursor's errors, and the guards against runaway recursion.
#include "sema/context.h"

#include <pthread.h>

#include "lexer/preprocessor.h"
#include "support/error.h"

namespace wavecc::sema {

namespace {

// Any thread has this much to spare, so small programs never pay for asking where the stack ends.
constexpr uintptr_t kStackTakenOnTrust = 128 << 10;
constexpr uintptr_t kStackReserve = 256 << 10;

uintptr_t stack_position() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }

uintptr_t lowest_stack_address() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(lowest);
}

}  // namespace

Context::Context(Unit& owner, Preprocessor& tokens_source, Diagnostics& sink)
    : unit(owner),
      preprocessor(tokens_source),
      diagnostics(sink),
      types(arena),
      names(tokens_source.identifiers()),
      skimmer(names, arena),
      stack_checked_to(stack_position() - kStackTakenOnTrust) {}

const Token* Context::expect(TokenKind kind) {
  if (at(kind)) return token++;
  if (kind == TokenKind::identifier) throw Rejection(here(), "expected identifier").hard();
  throw Rejection(here(), "expected '{}'", spelling(kind)).hard();
}

void Context::expect_semicolon(std::string_view after) {
  if (accept(TokenKind::semicolon)) return;
  SourceLocation where = token[-1].location;
  if (!diagnostics.sources().expansion_of(where)) where.offset += token[-1].text().size();
  throw Rejection(where, "expected ';' after {}", after).hard();
}

bool Context::is_built_in(SourceLocation location) const {
  const SourceFile* file = diagnostics.sources().file_of(location);
  return file && file->is_built_in;
}

void Context::check_stack(SourceLocation where) {
  if (stack_position() > stack_checked_to) return;
  if (!std::exchange(knows_stack_limit, true)) stack_checked_to = lowest_stack_address() + kStackReserve;
  if (stack_position() <= stack_checked_to) throw InputError("declarations depend on each other too deeply", where);
}

void Context::count_instantiation(SourceLocation where, size_t arguments) {
  instantiations += 1 + arguments / 8;
  if (instantiations <= kMaxInstantiations) return;
  throw InputError(formatted("more than {} template instantiations", kMaxInstantiations), where);
}

void Context::assign_discriminator(Declaration& declaration) {
  declaration.discriminator = discriminators[{declaration.parent->serial, declaration.name}]++;
}

Detour::Detour(Context& context, const Token* token, Scope* scope) : context_(context), saved_(context) {
  context.check_stack(token ? token->location : SourceLocation());
  static_cast<ParseState&>(context) = {.token = token, .scope = scope};
}

Nested::Nested(Context& context) : level_(context.nesting, context.nesting + 1) {
  context.check_stack(context.here());
  if (context.nesting <= kMaxNesting) return;
  throw Rejection(context.here(), "nesting level exceeded maximum of {}", kMaxNesting).hard();
}

Instantiating::Instantiating(Context& context, SourceLocation where)
    : level_(context.instantiation_depth, context.instantiation_depth + 1) {
  if (context.instantiation_depth <= kMaxInstantiationDepth) return;
  // Not a Rejection: nothing may swallow this and try again, or the work would be exponential in the depth.
  throw InputError(formatted("recursive template instantiation exceeded maximum depth of {}", kMaxInstantiationDepth),
                   where);
}

}  // namespace wavecc::sema
