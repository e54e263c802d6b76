#include "sema/declarations/vector_types.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <numeric>
#include <vector>

#include "sema/classes/classes.h"
#include "sema/declarations/declarations.h"
#include "sema/expressions/expressions.h"
#include "sema/layout.h"
#include "sema/templates/templates.h"
#include "sema/templates/terms.h"
#include "sema/vector_shape.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

constexpr int64_t kLargestSize = 1 << 28;

TemplateArgument parse_size(Context& context, const Token* attribute, const Type* element, bool counts_bytes) {
  const Override position(context.token, attribute + 1);
  const Override angles(context.in_template_arguments, false);
  const SourceLocation where = attribute->location;
  int64_t size = 0;
  if (context.scope->is_dependent) {
    context.expect(left_paren);
    const Term* term = parse_constant_term(context);
    if (term->is_dependent) return as_argument(term);
    size = constant_integer(context, check_term(context, *term, Evaluation::Constant), "vector size");
  } else {
    size = constant_integer(context, parse_parenthesized(context), "vector size");
  }
  if (size <= 0 || size > kLargestSize) throw Rejection(where, "a vector cannot have this size");
  if (counts_bytes && !std::has_single_bit<uint64_t>(size))
    throw Rejection(where, "a vector's size must be a power of 2");
  if (counts_bytes && !element->is_dependent && static_cast<uint64_t>(size) < size_of(context.unit, element))
    throw Rejection(where, "a vector must have room for one element");
  return TemplateArgument::of_integer(context.builtin(TypeKind::Int), size);
}

// Which of `count` elements a name picks; none if it is no such name. OpenCL C's "Vector Components" defines them.
std::vector<size_t> components(std::string_view name, size_t count) {
  std::vector<size_t> picked;
  const size_t half = (count + 1) / 2;
  if (name == "lo" || name == "hi" || name == "even" || name == "odd") {
    const size_t step = name == "lo" || name == "hi" ? 1 : 2;
    const size_t first = name == "hi" ? half : name == "odd" ? 1 : 0;
    for (size_t index = 0; index < half; ++index) picked.push_back(first + step * index);
    return picked;
  }
  const bool is_numbered = name.size() > 1 && (name[0] == 's' || name[0] == 'S');
  for (const std::string_view letters : {"xyzw", "rgba", "0123456789abcdef", "0123456789ABCDEF"}) {
    const std::string_view rest = name.substr(is_numbered ? 1 : 0);
    if (is_numbered != (letters[0] == '0') ||
        rest.find_first_not_of(letters.substr(0, count)) != std::string_view::npos)
      continue;
    for (const char letter : rest) picked.push_back(letters.find(letter));
    break;
  }
  return picked;
}

bool is_assignment(const Token& token) {
  const std::string_view text = spelling(token.kind);
  return text.ends_with('=') && text != "==" && text != "!=" && text != "<=" && text != ">=";
}

}  // namespace

bool names_vector_attribute(const Token* word) {
  constexpr std::string_view kNames[] = {"vector_size", "__vector_size__", "ext_vector_type", "__ext_vector_type__"};
  return word->is(identifier) && word[1].is(left_paren) && std::ranges::find(kNames, word->text()) != std::end(kNames);
}

const Type* vector_of(Context& context, const Type* element, const Token* attribute) {
  const SourceLocation where = attribute->location;
  const bool is_bfloat = element->is_class() && element->record->name == "__wavecc_bfloat";
  if ((!element->is_arithmetic() && !element->is_dependent && !is_bfloat) || element->is_bool())
    reject_unsupported(where, formatted("the '{}' attribute on this type is", attribute->text()));
  const bool is_gnu = attribute->text().find("vector_size") != std::string_view::npos;
  const TemplateArgument arguments[] = {TemplateArgument::of_type(element->unqualified),
                                        parse_size(context, attribute, element, is_gnu)};
  const Type* vector = host_type(context, is_gnu ? "__wavecc_gnu_vector" : "__wavecc_ext_vector", arguments, where);
  return context.types.qualified(vector, element->qualifiers);
}

const Expression* parse_swizzle(Context& context, const Expression* object) {
  const std::optional<VectorShape> shape = vector_shape(object->type);
  if (!shape || !shape->is_extended || !context.at(identifier)) return nullptr;
  // In v.lo.x the second name picks from what the first picked, so that the whole can be assigned to.
  std::vector<size_t> picked(shape->count);
  std::iota(picked.begin(), picked.end(), 0);
  const Token* const first = context.token;
  do {
    std::vector<size_t> next = components(context.token->text(), picked.size());
    if (next.empty() && context.token == first) return nullptr;
    if (next.empty()) throw Rejection(context.here(), "the vector has no component '{}'", context.token->text());
    for (size_t& index : next) index = index < picked.size() ? picked[index] : index;
    picked = std::move(next);
    ++context.token;
  } while (picked.size() > 1 && context.at(dot) && context.token[1].is(identifier) && context.accept(dot));

  const bool is_assigned = picked.size() > 1 && is_assignment(*context.token);
  std::vector<TemplateArgument> arguments;
  for (const size_t index : picked) {
    if (is_assigned && std::ranges::count(picked, index) > 1)
      throw Rejection(first->location, "a component cannot be assigned twice");
    arguments.push_back(TemplateArgument::of_integer(context.builtin(TypeKind::Int), static_cast<int64_t>(index)));
  }
  require_complete(context, *object->type->record, first->location);
  const std::string_view member = picked.size() == 1 ? "__element" : is_assigned ? "__places" : "__picked";
  return call_member_or_free(context, materialize(context, object), member, /*as_member=*/true,
                             context.arena.copy(as_written(arguments, first->location)));
}

const Expression* parse_vector_conversion(Context& context, SourceLocation where) {
  const Expression* source = materialize(context, resolved(context, parse_assignment(context)));
  context.expect(comma);
  const Type* type = parse_type_id(context)->unqualified;
  const std::optional<VectorShape> from = vector_shape(source->type);
  const std::optional<VectorShape> to = vector_shape(type);
  if (!from || !to || from->count != to->count)
    throw Rejection(where, "__builtin_convertvector takes two vectors with as many elements");
  require_complete(context, *source->type->record, where);
  const TemplateArgument argument = TemplateArgument::of_type(type);
  return call_member_or_free(context, source, "__converted", /*as_member=*/true,
                             context.arena.copy(as_written({&argument, 1}, where)));
}

}  // namespace wavecc::sema
