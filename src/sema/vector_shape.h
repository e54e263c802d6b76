// Recognises the classes that stand for vector types (include/wavecc/vector_extension.h).
#pragma once

#include <optional>

#include "sema/declaration.h"

namespace wavecc::sema {

inline constexpr std::string_view kVectorTemplate = "__wavecc_vector";

struct VectorShape {
  const Type* element = nullptr;
  size_t count = 0;
  bool is_extended = false;  // by ext_vector_type, rather than vector_size
};

inline std::optional<VectorShape> vector_shape(const Type* type) {
  if (!type->is_class() || type->record->name != kVectorTemplate) return std::nullopt;
  const TemplateArguments arguments = type->record->template_arguments;
  if (arguments.size() != 3 || arguments[1].kind != ArgumentKind::Integer) return std::nullopt;
  return VectorShape{arguments[0].type, static_cast<size_t>(arguments[1].value), arguments[2].value != 0};
}

}  // namespace wavecc::sema
