// Finds the names that a run of declarations introduces, and where each one's parts are, without checking anything.
// It accepts any balanced tokens, and says so where it cannot tell what they declare.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lexer/token.h"
#include "skim/access.h"
#include "skim/declarator.h"
#include "skim/tokens.h"
#include "support/arena.h"
#include "support/small_vector.h"

namespace wavecc::skim {

struct TemplateHeader;

struct TemplateParameter {
  enum class Kind : uint8_t { Type, Value, Template };

  Kind kind = Kind::Type;
  bool is_pack = false;
  const Token* begin = nullptr;
  const Identifier* name = nullptr;
  const Token* default_argument = nullptr;
  const Token* constraint = nullptr;       // the concept in `Concept T`, once lookup has shown that it is one
  const TemplateHeader* header = nullptr;  // of a template template parameter
};

struct TemplateHeader {
  std::span<const TemplateParameter> parameters;
  const Token* constraint = nullptr;  // after `requires`
  const Token* open = nullptr;        // the `<`; null if the header is invented
};

enum class ItemKind : uint8_t {
  Namespace,
  LinkageBlock,
  NamespaceAlias,    // `declarator` is the target
  UsingDirective,    // likewise
  UsingDeclaration,  // likewise
  Alias,             // `using name =`, or a concept; `declarator` follows the `=`
  Concept,
  Class,
  Enumeration,
  Enumerator,
  Declarator,  // a function, variable, field or typedef
  AnonymousMember,
  DeductionGuide,
  Lambda,  // its call operator; `declarator` follows the introducer and any template header
  StaticAssert,
  Malformed,   // a declarator without a name
  Unreadable,  // the tokens from `begin` to `end`, which may declare more than the items after this one
};

// One declared name.
struct Item {
  ItemKind kind = ItemKind::Declarator;
  bool is_function = false;  // a parenthesis follows the name, though it may yet prove to be an initializer
  bool has_c_linkage = false;
  Access access = Access::Public;
  bool is_explicit_instantiation = false;
  Keywords keywords = 0;
  const Identifier* name = nullptr;
  std::span<const TemplateHeader> headers;
  const Token* begin = nullptr;       // the first specifier, after any template headers
  const Token* declarator = nullptr;  // or a class's or enumeration's key
  const Token* qualifier = nullptr;   // the A:: of A::name
  const Token* name_token = nullptr;  // where the name is or would be
  const Token* arguments = nullptr;   // the < of name<...>
  const Token* parameters = nullptr;  // the parenthesis after a function's name
  const Token* bases = nullptr;       // the colon before a class's bases or an enumeration's type
  const Token* body = nullptr;        // the brace, or a constructor's colon, or `try`
  const Token* end = nullptr;         // only if it is unreadable

  bool is_public() const { return access == Access::Public; }
  bool has(Keywords wanted) const { return (keywords & wanted) != 0; }
};

struct Parameter {
  bool is_named() const { return name_token->is(TokenKind::identifier); }

  const Token* first = nullptr;
  const Token* declarator = nullptr;
  const Token* name_token = nullptr;  // where the name is or would be
  const Token* end = nullptr;         // of the declarator
  bool is_pack = false;
};

class Skimmer {
 public:
  Skimmer(SpecialNames& names, Arena& arena) : names_(names), arena_(arena) {}

  // Up to the closing brace or the end of the file. Namespaces and classes are not entered.
  std::span<const Item> skim_namespace(const Token* first, bool has_c_linkage);
  std::span<const Item> skim_class(const Item& record);
  // What may well be another kind of statement, and so is never called unreadable.
  std::span<const Item> skim_declaration(const Token* first);
  // A class or enumeration specifier, from its key; `end` is set to the token after it.
  Item skim_tag(const Token* key, const Token*& end);
  // From `<`, advancing past `>`.
  TemplateHeader skim_template_header(const Token*& token);
  // From `(`.
  std::vector<Parameter> skim_parameters(const Token* open);

 private:
  enum class Specified : uint8_t { Declaration, Parameter };  // a parameter always has a type

  const Token* skim_one(const Token* token);
  bool try_reading(const Token* first, size_t items_before, const Token*& end);
  bool reread_with_comparisons(const Token* first, size_t items_before, const Token*& end);
  const Token* read_declaration(const Token* token);
  const Token* recover(const Token* token);
  const Token* skim_namespace_head(Item item, const Token* token);
  const Token* skim_using(Item item, const Token* token);
  const Token* skim_template_headers(Item& item, const Token* token);
  TemplateParameter skim_template_parameter(const Token*& token);
  const Token* skim_specifiers(Item& item, const Token* token, Specified specified);
  void skim_defined_tag(const Item& alias, const Token* key);
  const Token* skim_tag_specifier(const Item& item, const Token* key);
  const Token* skim_declarators(const Item& common, const Token* token);
  const Token* skim_declarator(Item& item, const Token* token);
  void name_item(Item& item, const DeclaratorSyntax& syntax);
  const Token* skim_declarator_tail(Item& item, const Token* token, bool is_at_result);
  const Token* skip_name(const Token* token);
  const Token* skip_angles_or_one(const Token* token);
  bool starts_declarator_without_type(const Token* token);
  std::span<const Item> take_items();

  SpecialNames& names_;
  Arena& arena_;
  std::vector<Item> items_;
  Item inherited_;  // the linkage and access that the next declaration starts with
  const Identifier* class_name_ = nullptr;
  bool is_in_class_ = false;
  bool is_lost_ = false;  // the declaration being read has proved not to be one
};

}  // namespace wavecc::skim
