#include "lexer/predefined.h"

#include <algorithm>
#include <initializer_list>

#include "support/format.h"

namespace wavecc {
namespace {

constexpr std::string_view kCudaCompilerMacros[] = {
    "__CUDACC__=1",
    "__NVCC__=1",
    "__WAVECC__=1",
    "__CUDACC_VER_MAJOR__=12",
    "__CUDACC_VER_MINOR__=4",
    "__CUDACC_VER_BUILD__=0",
    "__CUDA_API_VER_MAJOR__=12",
    "__CUDA_API_VER_MINOR__=4",
};

constexpr std::string_view kDeviceMacros = "__CUDA_ARCH__ 800\nCUDA_DOUBLE_MATH_FUNCTIONS 1\n";

// What we claim to be where there is no host compiler.
constexpr std::string_view kCompilerMacros = R"(__GNUC__ 12
__GNUC_MINOR__ 2
__GNUC_PATCHLEVEL__ 0
__GNUG__ 12
__VERSION__ "12.2.0"
__cpp_alias_templates 200704L
__cpp_decltype 200707L
__cpp_initializer_lists 200806L
__cpp_lambdas 200907L
__cpp_rvalue_references 200610L
__cpp_variadic_templates 200704L
)";

// What every host compiler defines alike.
constexpr std::string_view kPlatformMacros = R"(__STDC__ 1
__STDC_HOSTED__ 1
__GXX_EXPERIMENTAL_CXX0X__ 1
_GNU_SOURCE 1
__ELF__ 1
__linux 1
__linux__ 1
__gnu_linux__ 1
__unix 1
__unix__ 1
_LP64 1
__LP64__ 1
__ORDER_LITTLE_ENDIAN__ 1234
__ORDER_BIG_ENDIAN__ 4321
__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
__ATOMIC_RELAXED 0
__ATOMIC_CONSUME 1
__ATOMIC_ACQUIRE 2
__ATOMIC_RELEASE 3
__ATOMIC_ACQ_REL 4
__ATOMIC_SEQ_CST 5
__CHAR_BIT__ 8
__SIZEOF_SHORT__ 2
__SIZEOF_INT__ 4
__SIZEOF_LONG__ 8
__SIZEOF_LONG_LONG__ 8
__SIZEOF_INT128__ 16
__SIZEOF_FLOAT__ 4
__SIZEOF_DOUBLE__ 8
__SIZEOF_POINTER__ 8
__SIZEOF_SIZE_T__ 8
__SIZEOF_WCHAR_T__ 4
__SIZE_TYPE__ long unsigned int
__PTRDIFF_TYPE__ long int
__WCHAR_TYPE__ int
__INTPTR_TYPE__ long int
__UINTPTR_TYPE__ long unsigned int
__INTMAX_TYPE__ long int
__UINTMAX_TYPE__ long unsigned int
__INT8_TYPE__ signed char
__INT16_TYPE__ short int
__INT32_TYPE__ int
__INT64_TYPE__ long int
__UINT8_TYPE__ unsigned char
__UINT16_TYPE__ short unsigned int
__UINT32_TYPE__ unsigned int
__UINT64_TYPE__ long unsigned int
__SCHAR_MAX__ 0x7f
__SHRT_MAX__ 0x7fff
__INT_MAX__ 0x7fffffff
__LONG_MAX__ 0x7fffffffffffffffL
__LONG_LONG_MAX__ 0x7fffffffffffffffLL
__WCHAR_MAX__ 0x7fffffff
__SIZE_MAX__ 0xffffffffffffffffUL
__PTRDIFF_MAX__ 0x7fffffffffffffffL
__INT32_MAX__ 0x7fffffff
__UINT32_MAX__ 0xffffffffU
__INT64_MAX__ 0x7fffffffffffffffL
__UINT64_MAX__ 0xffffffffffffffffUL
__FLT_RADIX__ 2
__FLT_EVAL_METHOD__ 0
__FLT_MANT_DIG__ 24
__FLT_DIG__ 6
__FLT_MIN_EXP__ (-125)
__FLT_MAX_EXP__ 128
__FLT_MIN__ 0x1p-126F
__FLT_MAX__ 0x1.fffffep127F
__FLT_EPSILON__ 0x1p-23F
__FLT_DENORM_MIN__ 0x1p-149F
__DBL_MANT_DIG__ 53
__DBL_DIG__ 15
__DBL_MIN_EXP__ (-1021)
__DBL_MAX_EXP__ 1024
__DBL_MIN__ 0x1p-1022
__DBL_MAX__ 0x1.fffffffffffffp1023
__DBL_EPSILON__ 0x1p-52
__DBL_DENORM_MIN__ 0x1p-1074
)"
#if defined(__x86_64__)
                                             "__x86_64__ 1\n__x86_64 1\n__amd64__ 1\n"
#elif defined(__aarch64__)
                                             "__aarch64__ 1\n"
#endif
    ;

constexpr std::pair<int, std::string_view> kLanguageVersions[] = {
    {11, "201103L"}, {14, "201402L"}, {17, "201703L"}, {20, "202002L"}, {23, "202100L"}};

// The feature-test macros that go with kCompilerMacros.
constexpr struct {
  int first_standard;
  int last_standard;
  std::string_view macros;
} kStandardMacros[] = {
    {11, 11, "__cpp_constexpr 200704L\n"},
    {14, 14, "__cpp_constexpr 201304L\n"},
    {17, 17, "__cpp_constexpr 201603L\n"},
    {11, 14, "__cpp_static_assert 200410L\n"},
    {14, 23, "__cpp_decltype_auto 201304L\n__cpp_generic_lambdas 201304L\n__cpp_variable_templates 201304L\n"},
    {17, 23,
     "__cpp_deduction_guides 201703L\n__cpp_fold_expressions 201603L\n__cpp_if_constexpr 201606L\n"
     "__cpp_inline_variables 201606L\n__cpp_noexcept_function_type 201510L\n"
     "__cpp_static_assert 201411L\n__cpp_structured_bindings 201606L\n"},
    {20, 23, "__cpp_char8_t 201811L\n__cpp_concepts 202002L\n__cpp_constexpr 202002L\n"},
};

// NAME=VALUE as a line of NAME VALUE.
void append_definition(std::string& out, std::string_view option) {
  option = option.substr(0, option.find('\n'));
  const size_t equals = option.find('=');
  append_formatted(out, "{} {}\n", option.substr(0, equals), equals == option.npos ? "1" : option.substr(equals + 1));
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

std::span<const std::string_view> cuda_compiler_macros() { return kCudaCompilerMacros; }

std::string predefined_macros(const PreprocessorOptions& options) {
  std::string text(kDeviceMacros);
  for (const std::string_view macro : kCudaCompilerMacros) append_definition(text, macro);
  if (options.host) return text + options.host->macros;
  text += kPlatformMacros;
  for (const auto& [standard, version] : kLanguageVersions) {
    if (standard == options.standard) append_formatted(text, "__cplusplus {}\n", version);
  }
  // Left undefined, a use of these shows that the host compiler must be asked.
  if (options.headers == HeaderSet::brief) return text;
  text += kCompilerMacros;
  for (const auto& group : kStandardMacros) {
    if (options.standard >= group.first_standard && options.standard <= group.last_standard) text += group.macros;
  }
  return text;
}

int64_t own_answer(std::string_view question, std::string_view operand) {
  constexpr int64_t kStandardAttributeVersion = 201803;
  if (question == "__has_builtin") {
    return is_one_of(operand, {"__builtin_addressof", "__builtin_bit_cast", "__builtin_constant_p", "__builtin_expect",
                               "__builtin_is_constant_evaluated", "__builtin_launder", "__builtin_offsetof",
                               "__builtin_trap", "__builtin_unreachable"});
  }
  if (operand.size() > 4 && operand.starts_with("__") && operand.ends_with("__"))
    operand = operand.substr(2, operand.size() - 4);
  if (is_one_of(operand, {"deprecated", "fallthrough", "likely", "maybe_unused", "no_unique_address", "nodiscard",
                          "noreturn", "unlikely"})) {
    return kStandardAttributeVersion;
  }
  return is_one_of(operand, {"aligned", "always_inline", "const", "noinline", "packed", "pure", "unused", "used"});
}

std::string directives_for(std::span<const MacroOption> macros) {
  std::string text;
  for (const MacroOption& macro : macros) {
    text += macro.undefines ? "#undef " : "#define ";
    append_definition(text, macro.text);
  }
  return text;
}

}  // namespace wavecc
