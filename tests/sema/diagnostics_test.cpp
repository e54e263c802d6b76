// What the front end rejects, and what it says.
#include <gmock/gmock.h>

#include <string>

#include "support/format.h"
#include "tests/sema/front_end.h"

namespace wavecc::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

struct Wrong {
  const char* declarations;  // the first line
  const char* statements;    // the second, in a kernel with a parameter `int* p`
  int line;
  const char* message;
};

constexpr Wrong kWrong[] = {
    {"typedef int V __attribute__((vector_size(8)));", "V v; *p = v.x;", 2, "no member named 'x'"},
    {"", "*p = q;", 2, "use of undeclared identifier 'q'"},
    {"struct S { __device__ : 3; int a; };", "S s; *p = s.a;", 1, "expected a type"},
    {"struct A { virtual A f(); }; struct B : A { B f(); };", "B b;", 1, "has a different return type"},
    {"struct S { template <class T> __device__ operator T { return T(); } };", "*p = S{};", 1,
     "expected a parameter list"},
    {"", "int operator+ = 1;", 2, "expected a parameter list"},
    {"", "if (void operator+() = 1) {}", 2, "a function cannot be declared here"},
    {"", "if (const [a] = p; a) {}", 2, "must be declared with 'auto'"},
    {"struct S { template <int> __device__ ~S() {} };", "S s;", 1, "a destructor cannot be a template"},
    {"struct S { __global__ S() {} };", "S s;", 1, "cannot be a non-static member function"},
    {"struct S { __device__ ~S(S); };", "S s;", 1, "cannot have parameters"},
    {"template <class> __device__ int g() = default; template <> __device__ int g<int>();", "g<int>();", 2,
     "no matching function"},
    {"struct B {}; struct D : B { const int m; };", "static_cast<int B::*>(&D::m);", 2, "is not allowed"},
    {"struct S { int a : 3, b : 3; };", "S s; (*p ? s.a : s.b) = 1;", 2, "may choose a bit-field is not supported"},
    {"template <class T> struct S { T t; };", "S s{1};", 2, "no viable constructor or deduction guide"},
    {"struct S { __device__ S(int) -> S; };", "S(1);", 1, "cannot have a return type"},
    {"struct T {}; enum ::T { a };", "*p = a;", 1, "'T' is not an enumeration"},
    {"struct S { S& operator=(S) = default; };", "S s; s = S();", 2, "deleted"},
    {"struct S { __device__ int operator=(S&); }; __device__ int S::operator=(S&) = default;", "S s; s = s;", 1,
     "must return 'S &'"},
    {"__device__ int:: :3;", "", 1, "expected unqualified-id"},
    {"struct S { int i; __device__ S(int = i) {} };", "S s;", 1, "invalid use of non-static data member 'i'"},
    {"", "int a[1]; static_cast<int(&)[1]>((int(&)[])a);", 2, "is not allowed"},
    {"", "decltype(auto) list = {1, 2};", 2, "an initializer list cannot be used here"},
    {"struct S { template <class T> __device__ virtual void f(T) {} };", "S().f(1);", 2, "no matching member function"},
    {"struct S { __device__ static S(int) {} };", "S s(1);", 1, "cannot be static"},
    {"struct A { virtual A* f(); }; struct C {}; struct B : A { C* f(); };", "B b;", 1, "has a different return type"},
    {"struct S { __device__ int operator==(const S&) const = default; };", "*p = S() == S();", 1, "return 'bool'"},
    {"struct S { using T = S; using T<int>::T::operator(); };", "S()();", 1, "expected the name of a member"},
    {"", "Missing m;", 2, "unknown type name 'Missing'"},
    {"", "*p = 1 *p = 2;", 2, "invalid operands to binary expression"},
    {"", "*p = 1 return;", 2, "expected ';' after expression"},
    {"", "*p = ;", 2, "expected expression"},
    {"", "int a; float a;", 2, "redefinition of 'a'"},
    {"", "const int c = 1; c = 2;", 2, "cannot assign to variable 'c' with const-qualified type 'const int'"},
    {"", "float* f = p;", 2, "cannot initialize a value of type 'float *' with an lvalue of type 'int *'"},
    {"", "int& r = 1;", 2, "non-const lvalue reference to type 'int' cannot bind to a temporary"},
    {"", "int a[*p];", 2, "variable-length arrays are not supported"},
    {"", "int a[2] = {1, 2, 3};", 2, "excess elements in array initializer"},
    {"", "break;", 2, "'break' statement not in loop or switch statement"},
    {"", "goto nowhere;", 2, "use of undeclared label 'nowhere'"},
    {"", "switch (*p) { case 1: case 0 ... 2:; }", 2, "duplicate case value"},
    {"", "return 1;", 2, "void function 'k' should not return a value"},
    {"", "p.x = 1;", 2, "member reference base type 'int *' is not a structure or union"},
    {"", "static_cast<float*>(p);", 2, "static_cast from 'int *' to 'float *' is not allowed"},
    {"", "constexpr int c = *p;", 2, "must be initialized by a constant expression"},
    {"", "__shared__ int s = 1;", 2, "initialization is not supported for __shared__ variables"},
    {"", "int v; [] { return v; }();", 2, "variable 'v' belongs to the enclosing function and is not captured"},
    {"", "throw 1;", 2, "exceptions are not supported in device code"},
    {"", "typeid(*p);", 2, "typeid is not supported in device code"},
    {"__device__ void f(int*) {}", "f<<<1, 1>>>(p);", 2, "'f' is not a __global__ function"},
    {"", "cudaDeviceSynchronize();", 2, "this part of the runtime API is not supported in device code"},
    {"", "k(p);", 2, "call to __global__ function 'k' from device code"},
    {"", "static_assert(sizeof(int) == 2, \"narrow\");", 2, "static assertion failed: narrow"},
    {"static_assert(1 > 2);", "", 1, "static assertion failed"},
    {"int host();", "*p = host();", 2, "reference to __host__ function 'host' in __global__ function"},
    {"int host;", "*p = host;", 2, "reference to __host__ variable 'host' in device code"},
    {"struct S { ~S(); };", "S s;", 2, "reference to __host__ function 'S::~S'"},
    {"void h(); constexpr int f(int x) { if (x) h(); return x; }", "*p = f(*p);", 1, "__host__ function 'h'"},
    {"void host(Typo); __device__ void host(long);", "host(1);", 1, "unknown type name 'Typo'"},
    {"template <class T> struct Size { enum { n = 1 }; }; template <> struct Size<Typo> { enum { n = 2 }; };",
     "*p = Size<int>::n;", 1, "'Typo'"},
    {"template <class T> __device__ std::enable_if_t<std::is_intergal_v<T>> f(T); __device__ void f(...);", "f(1);", 1,
     "'is_intergal_v'"},
    {"static_assert(sizeof(Typo) == 1);", "", 1, "'Typo'"},
    {"__device__ int f(long); __device__ int f(int) oops oops;", "*p = f(1);", 1, "cannot parse this declaration"},
    {"__device__ void f(int); __device__ void f(Typo);", "f(1);", 1, "unknown type name 'Typo'"},
    {"__device__ void f(long); __device__ void f(char);", "f(1);", 2, "call to 'f' is ambiguous"},
    {"__device__ void f(int) = delete;", "f(1);", 2, "use of deleted function 'f'"},
    {"__device__ void f() {} __device__ void f() {}", "f();", 1, "redefinition of 'f'"},
    {"__device__ int f() { return later(); } __device__ int later();", "f();", 1, "undeclared identifier 'later'"},
    {"struct S { int a; };", "S s; s.b;", 2, "no member named 'b' in 'S'"},
    {"class S { int a; };", "S s; s.a;", 2, "'a' is a private member of 'S'"},
    {"struct S;", "S s;", 2, "variable has incomplete type 'S'"},
    {"struct S { S inside; };", "S s;", 1, "incomplete type 'S'"},
    {"struct S { std::string name; };", "S s;", 1, "no member named 'string' in namespace 'std'"},
    {"struct S { __device__ explicit S(int); };", "S s = 1;", 2, "no viable conversion from 'int' to 'S'"},
    {"struct S { __device__ virtual void f() = 0; };", "S s;", 2, "abstract class"},
    {"struct A { int x; }; struct B : A {}; struct C : A {}; struct D : B, C {};", "D d; d.x;", 2, "ambiguous"},
    {"namespace a { using T = int; } namespace b { using T = char; } using namespace a; using namespace b;", "T t;", 2,
     "reference to 'T' is ambiguous"},
    {"enum class E { a };", "*p = E::a;", 2, "cannot initialize a value of type 'int'"},
    {"template <class T> struct S;", "S<int> s;", 2, "implicit instantiation of undefined template 'S<int>'"},
    {"template <class T> struct S {};", "S<1> s;", 2, "must be a type"},
    {"template <class T> __device__ void f(T t) { t.x; }", "f(1);", 1, "is not a structure or union"},
    {"template <class... T> __device__ void f(T... t) { t; }", "f(1);", 1, "parameter pack 't' must be expanded"},
    {"__global__ int g() { return 0; }", "", 1, "must have void return type"},
    {"__global__ void (int) {}", "", 1, "expected unqualified-id"},
    {"struct S {} __global__ void g() {}", "", 1, "is a ';' missing?"},
    {"template <int N> struct R : R<N + 1> {};", "R<0> r;", 1, "exceeded maximum depth of 1024"},
    {"template <int N> __device__ void r() { r<N + 1>(); }", "r<0>();", 1, "exceeded maximum depth of 1024"},
    {"template <class T> __device__ auto r(T t) { return r(&t); }", "r(p);", 1, "1024"},
    {"struct S { int a = S{}.a; };", "S s{};", 1, "exceeded maximum depth of 1024"},
};

std::string kernel_with(const std::string& statements, const std::string& declarations = "") {
  return formatted("{}\n__global__ void k(int* p) {{ {} }}\n", declarations, statements);
}

std::string repeated(const std::string& text, size_t count) {
  std::string all;
  for (size_t index = 0; index < count; ++index) all += text;
  return all;
}

TEST(Diagnostics, EachFaultIsNamedOnItsLine) {
  for (const Wrong& wrong : kWrong) {
    const std::string source = kernel_with(wrong.statements, wrong.declarations);
    const std::string all = diagnose(source);
    const std::string first = all.substr(0, all.find('\n'));
    EXPECT_THAT(first, ContainsRegex(formatted("^t.cu:{}:[0-9]+: error: ", wrong.line))) << source << all;
    EXPECT_THAT(first, HasSubstr(wrong.message)) << source << all;
  }
}

TEST(Diagnostics, SeveralErrorsARunButNoneThatFollowsFromAnother) {
  const std::string all =
      diagnose(kernel_with("Missing m = 1; m.x = 2; auto a = first; a += 1; if (*p) { second; } third;"));
  for (const char* name : {"'Missing'", "'first'", "'second'", "'third'"}) EXPECT_THAT(all, HasSubstr(name));
  for (const char* name : {"'m'", "'a'"}) EXPECT_THAT(all, Not(HasSubstr(name)));
}

TEST(Diagnostics, CandidatesSayWhyTheyDoNotFit) {
  const std::string all = diagnose(kernel_with("f(1, 2.0);",
                                               "__device__ void f(int); __device__ void f(int, char*);"
                                               "template <class T> __device__ void f(T, T);"
                                               "template <class T> __device__ typename T::type f(T, double);"));
  EXPECT_THAT(all, HasSubstr("error: no matching function for call to 'f'"));
  EXPECT_THAT(all, HasSubstr("requires 1 argument, but 2 were provided"));
  EXPECT_THAT(all, HasSubstr("no known conversion from 'double' to 'char *' for 2nd argument"));
  EXPECT_THAT(all, HasSubstr("deduced conflicting types for parameter 'T' ('int' vs. 'double')"));
  EXPECT_THAT(all, HasSubstr("substitution failure [with <int>]"));
}

TEST(Diagnostics, InstantiationsLeadBackToTheKernel) {
  const std::string all = diagnose(kernel_with("outer(*p);",
                                               "template <class T> struct S { __device__ void inner() { T::x; } };"
                                               "template <class T> __device__ void outer(T) { S<T*>().inner(); }"));
  EXPECT_THAT(all, HasSubstr("in instantiation of member function 'S<int *>::inner' requested here"));
  EXPECT_THAT(all,
              ContainsRegex("t.cu:2:[0-9]+: note: in instantiation of function template specialization 'outer<int>'"));
}

TEST(Limits, DeepNestingIsAnError) {
  constexpr size_t kDepth = 20000;
  for (const std::string& statements :
       {"*p = " + repeated("- ", kDepth) + "1;", "*p = " + repeated("*p + ", kDepth) + "1;",
        repeated("if (*p) ", kDepth) + ";", "int " + repeated("*", kDepth) + "q;",
        "*p = " + repeated("*p ? 1 : ", kDepth) + "1;", repeated("*p = ", kDepth) + "1;",
        "*p = " + repeated("(int)", kDepth) + "1;", repeated("S<", kDepth) + "int" + repeated(">", kDepth) + " s;",
        "*p = " + repeated("(", kDepth) + "1" + repeated(")", kDepth) + ";",
        repeated("{", kDepth) + repeated("}", kDepth)}) {
    EXPECT_THAT(diagnose(kernel_with(statements, "template <class> struct S {};")).substr(0, 200),
                ContainsRegex("^t.cu:2:[0-9]+: error: .*nest"))
        << statements.substr(0, 40);
  }
}

TEST(Limits, WhatPeopleWriteIsWithinThem) {
  EXPECT_EQ(diagnose(kernel_with("*p = " + repeated("*p + ", 5000) + "1;")), "");
  EXPECT_EQ(diagnose(kernel_with(repeated("if (*p == 3) ++p; else ", 3000) + ";")), "");
  EXPECT_EQ(diagnose(kernel_with("*p = " + repeated("int(", 200) + "*p" + repeated(")", 200) + ";")), "");
  EXPECT_EQ(diagnose(kernel_with("*p = sizeof(" + repeated("S<", 200) + "int" + repeated(">", 200) + ");",
                                 "template <class> struct S {};")),
            "");
  EXPECT_EQ(diagnose(kernel_with("*p = R<900>::value;",
                                 "template <int N> struct R { static constexpr int value = R<N - 1>::value + 1; };"
                                 "template <> struct R<0> { static constexpr int value = 0; };")),
            "");
}

}  // namespace
}  // namespace wavecc::testing
