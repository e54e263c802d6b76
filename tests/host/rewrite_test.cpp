// The rewriting of a .cu file's host half, and the reading of what the host compiler makes of it.
#include "host/rewrite.h"

#include <gmock/gmock.h>

#include <regex>
#include <string>

#include "host/mangled_name.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

using testing::HasSubstr;

RewrittenSource rewrite(const std::string& source) { return rewrite_for_host(source, {.extended_lambdas = true}); }

// Without spaces, directives and the attributes that guard against calls.
std::string squeezed(std::string text) {
  text = std::regex_replace(text, std::regex(R"(__attribute__\(\((noinline, noipa|warning\("[^"]*"\))\)\))"), "");
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '#') at = text.find('\n', at);
    if (at == text.npos) break;
    if (text[at] != ' ' && text[at] != '\n') result += text[at];
  }
  return result;
}

struct Case {
  std::string source;
  std::string expected;
};

TEST(HostRewrite, ADroppedConstructorStartsAtItsOwnTemplateHeader) {
  EXPECT_EQ(squeezed(rewrite("struct A { , template <> __device__ B::B(int) : m(n) {} };").text), "structA{,};");
}

TEST(HostRewrite, Launches) {
  for (const std::string callee : {"k", "::a::b<c<1>, (2 > 1)>::template k<T>", "(*table[i])",
                                   "p->entries[f(1)].kernel", "static_cast<F>(k)", "pick(1)"}) {
    EXPECT_EQ(squeezed(rewrite("void f() { if (x) " + callee + "<<<g<h<int>>(), b>>>(1); }").text),
              squeezed("void f() { if (x) (::__wavecc_configure(g<h<int>>(), b) ? (void)0 : " + callee + "(1)); }"));
  }
  EXPECT_THAT(rewrite("void f() { k << <1, 2 >> >(); }").text, HasSubstr("__wavecc_configure"));
  const std::string no_launch = "struct S { friend O& operator<<<>(O&, S<T<U<V>>>(&)[1]); };";
  EXPECT_EQ(rewrite(no_launch).text, no_launch);
}

TEST(HostRewrite, Declarations) {
  const Case cases[] = {
      {"__global__ void k(const T* a, unsigned, A<B, 2> (&)[3], int b = f(1, 2), P... c) { x; }",
       ".launch(a, __wavecc_parameter_1, __wavecc_parameter_2, b, c...);"},
      {"__global__ void k(void) {}", "Stub<>"},
      {"__device__ int f() { return x; }", "inline int f() { ::__wavecc::device_only(); }"},
      {"struct S { __device__ S(int a) : m(a) { x; } };", "{ inline S(int a) : m(a) { __asm__(\"\"); } }"},
      {"struct S { __device__ S(int a) : m(f(a)) {} __device__ ~S() { x; } };",
       "{ S(int a); inline ~S() { __asm__(\"\"); } }"},
      {"__host__ __device__ __forceinline__ int f() { return x; }", "inline int f() { return x; }"},
      {"__device__ constexpr int f() { return 1; }", "constexpr int f() { return 1; }"},
      {"__device__ auto f() { return 1; } __device__ auto g() { return 2; } decltype(g()) v;",
       "auto f(); inline auto g() { return 2; }"},
      {"# 1 \"math.h\" 3\nextern \"C\" { double erf(double); }\n# 2 \"t.cu\"\n__device__ double erf(double x) { y; }",
       "double erf(double x);"},
      {"__constant__ int a[2], b; extern __shared__ int c[];", "__attribute__((used)) int a[2], b; extern int c[];"},
      {"__attribute__((__noinline__)) __noinline__ void f();", "__attribute__((__noinline__)) void f();"},
  };
  for (const auto& [source, expected] : cases)
    EXPECT_THAT(squeezed(rewrite(source).text), HasSubstr(squeezed(expected)));
}

TEST(HostRewrite, AsksForPermissionOnlyWhereAMemberChangesAMeaning) {
  EXPECT_TRUE(rewrite("struct S { void f(const A<B>&); int B; };").needs_permissive_compiler);
  for (const std::string members :
       {"S(V const x, int (*f)(int y)) : z(1) { w; } int x, y, z, w;", "template <class T> void f(T); typedef int T;",
        "typedef struct A { B b; } A; enum E { e } f; struct C* c; struct C {};", "typedef N::T T; I i; using B::I;"}) {
    EXPECT_FALSE(rewrite("struct S { " + members + " };").needs_permissive_compiler) << members;
  }
}

TEST(HostRewrite, FindsWhatALambdaCaptures) {
  const Case cases[] = {
      {"int a, *b = 0, unused; auto l = [=] __device__ (int i) { return b[i] + a + p + global; };", "b a p"},
      {"int i; V<int> v; auto l = [=] __device__ (int i) { float v = s.p + N::p; return v * i; };", ""},
      {"{ int gone; } for (int i = 0;;) {} for (auto& e : r) g([=] __device__ () { gone + i + e; });", "e"},
      {"const int n = 4, m = p; constexpr float c = 1; using T = int; g([=] __device__ () { T(n + m + c); });", "n m"},
      {"auto [x, y] = q; if (x && z) g([=] __device__ () { { int y; } y + z; });", "y"},
      {"switch (p) { case 1: float (*t)[2] = 0; [&](int o) { g([=] __device__ () { t[o]; }); }; }", "t o"},
      {"V v; int w; g([=] __device__ (decltype(w)) { return sizeof(v) + p; });", "p"},
      {"int *a, b; g([=] __device__ () { ok && a[0]++; ok && b(1); f(*a)[1] = 2; h(p)[0] = 1; });", "a b p"},
      {"try {} catch (E& e) { if (int i = 0; auto j = f()) l: { T k; g([=] __device__ () { e + i + j + k; }); } }",
       "e i j k"},
      {"static int s; extern int e; int h(int); union { int u; }; g([=] __device__ () { s + e + h(u); });", "u"},
      {"g([p, k = p + 1, *this] __device__ () {});", "p k this"},
  };
  for (const auto& [body, expected] : cases) {
    std::string captures;
    const RewrittenSource rewritten = rewrite("void f(int p) { " + body + " }");
    for (const auto& [kind, name] : rewritten.lambdas.at(0).names) {
      const bool is_captured = kind == sema::HostBinding::Kind::Capture || kind == sema::HostBinding::Kind::This;
      if (is_captured) captures += (captures.empty() ? "" : " ") + name;
    }
    EXPECT_EQ(captures, expected) << body;
  }
}

std::string describe(const MangledNode& node) {
  using Kind = MangledNode::Kind;
  std::string children;
  for (const MangledNode* child : node.children) children += (children.empty() ? "" : ",") + describe(*child);
  const std::string first = node.first ? describe(*node.first) : "";
  // clang-format off
  switch (node.kind) {
    case Kind::name: return (node.first ? first + "::" : "") + std::string(node.text);
    case Kind::specialization: return first + '<' + children + '>';
    case Kind::builtin: return node.builtin == sema::TypeKind::Int ? "int" : "builtin";
    case Kind::qualified: return first + " const";
    case Kind::pointer: return first + '*';
    case Kind::array: return formatted("{}[{}]", first, node.value);
    case Kind::literal: return formatted("({}){}", first, static_cast<int64_t>(node.value));
    case Kind::address: return '&' + first;
    case Kind::unusable: return "?";
    default: return first + '(' + children + ')';
  }
  // clang-format on
}

TEST(MangledNames, AreReadWithTheirSubstitutions) {
  const Case cases[] = {
      {"_ZN2ns1kINS_1SIiEEPKS2_EEvT_", "ns::k<ns::S<int>,ns::S<int> const*>"},
      {"_ZL1kILin3EL1E2EJA4_iS1_EEvv", "k<(int)-3,(E)2,(int[4],int[4])>"},
      {"_Z1kIXadL_Z3addiiEEPFiiEEvv", "k<&add(int,int),int(int)*>"},
      {"_Z1kISt5arrayIiLm2EES0_IS1_Lm1EEEvv",
       "k<std::array<int,(builtin)2>,std::array<std::array<int,(builtin)2>,(builtin)1>>"},
      {"_Z1kIiTnNSt9enable_ifIXgtstT_Li4EEiE4typeELi0EEvS1_", "k<int,(int)0>"},
      {"_Z1kIN12_GLOBAL__N_11FEZ4mainEUliE_Evv", "k<::F,?>"},
  };
  Arena arena;
  for (const auto& [symbol, expected] : cases) EXPECT_EQ(describe(parse_mangled_name(symbol, arena)), expected);
  for (const char* symbol : {"_Z1kI", "_Z1kIS9_Evv", "_Z9k", "_ZN"}) {
    EXPECT_THROW(parse_mangled_name(symbol, arena), InputError) << symbol;
  }
}

}  // namespace
}  // namespace wavecc::host
