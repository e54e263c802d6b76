// A __device__ lambda in a host function, which the device pass compiles without the function around it.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "sema/declaration.h"
#include "sema/type.h"
#include "support/source_location.h"

namespace wavecc::sema {

struct Context;

// What the host compiler says of one name that the lambda takes from its surroundings.
struct HostBinding {
  enum class Kind : uint8_t {
    TemplateParameter,
    Variable,  // mentioned but not captured; its value is its declared type
    Capture,   // likewise, and the closure holds a copy
    This,      // captured: a pointer, or a reference to the object if the closure holds a copy of that
    Class,     // the one that the host function is defined in
  };

  Kind kind = Kind::Variable;
  std::string_view name;
  bool is_constant = false;  // an integer variable that is usable in constant expressions
  // One, or a pack's elements. Only what the lambda needs is asked for: the rest may be local types of the host's.
  std::function<TemplateArguments()> values;
};

struct HostLambda {
  SourceLocation introducer;
  unsigned ordinal = 0;       // among the lambdas that start there, as one macro may repeat its argument
  std::string_view holder;    // the name of the function that the host found it in
  size_t closure_number = 0;  // no other closure of the unit has it
  // The closure starts with room for the host's own lambda, if it has one. The captures follow, in this order.
  uint64_t host_bytes = 0;
  uint32_t host_alignment = 0;
  std::vector<HostBinding> bindings = {};
};

Class* make_extended_lambda(Context& context, const HostLambda& host);

// nvcc's __nv_is_extended_... traits.
bool is_extended_device_lambda(const Type* type);
bool is_extended_host_device_lambda(const Type* type);
bool is_extended_device_lambda_with_result(Context& context, const Type* type);

}  // namespace wavecc::sema
