"""Without a host half, the device pass finds the specializations of kernels that host code uses, or knows to ask."""
import re
import unittest

from tools.scratch import ScratchTest

KERNELS = """#include <iostream>
#include <vector>
template <class T> __global__ void k(T* p) { *p = T(); }
template <int N> __global__ void n(int* p) { *p = N; }
"""

# Each has the kernels that it must give.
SURVEYED = {
    "deduced": ("void f(float* a, const std::vector<short*>& b) { k<<<1, 1>>>(a); k<<<1, 1>>>(b[0]); }",
                "k<float> k<short>"),
    "chain": ("""template <class T> void inner(T* p) { k<<<1, 1>>>(p); }
                 template <class T> void outer() { T* p = nullptr; std::cout << p; inner(p); }
                 template <class T> void unused() { inner((long*)nullptr); }
                 int main() { outer<char>(); outer<double>(); }""", "k<char> k<double>"),
    "defined later": ("""template <class T> void run(T);
                         void f() { run(1u); }
                         template <class T> void run(T x) { k<<<1, 1>>>(&x); }""", "k<unsigned int>"),
    "recursion": ("""template <int N> void down() { n<N><<<1, 1>>>(0); if constexpr (N > 2) down<N / 2>(); }
                     void f() { constexpr int first = 2 * 4; down<first>(); }""", "n<2> n<4> n<8>"),
    "instantiated": ("""template <class T> void run() { k<T><<<1, 1>>>(nullptr); }
                        template void run<long>();
                        extern template void run<int>();
                        template <> void run<char>() { n<sizeof(short)><<<1, 1>>>(nullptr); }""", "k<long> n<2>"),
    "address": ("""template <class K> void launch(K kernel) { kernel<<<1, 1>>>(nullptr); }
                   using Real = float;
                   void f() { launch(k<Real>); void (*p)(int*) = k;
                              cudaLaunchKernel((void*)n<1 + 2>, 1, 1, nullptr); }""",
                "k<float> k<int> n<3>"),
    "overloads": ("""template <class T> __global__ void k(T** p) {}
                     void f(int** p) { k<<<1, 1>>>(p); }""", "k<int>"),
    "namespaces": ("""namespace a { using T = short; namespace { void g() { T* p = nullptr; k<<<1, 1>>>(p); } } }
                      struct S { void h(); long* p; };
                      void S::h() { for (auto* q : {p}) k<<<1, 1>>>(q); }""", "k<long> k<short>"),
    "shadowed": ("float* p; void f(int* q) { { long* p = nullptr; k<<<1, 1>>>(p); } k<<<1, 1>>>(p); }",
                 "k<float> k<long>"),
    "only declared": ("""template <class T> __global__ void other(T*);
                         void f(int* p) { other<<<1, 1>>>(p); k<<<1, 1>>>(p); }""", "k<int>"),
    "both sides": ("""template <class T> __host__ __device__ void set(T* p) { *p = 77; }
                      template <class T> __global__ void uses(T* p) { set(p); }
                      void f(int* p) { set(p); uses<<<1, 1>>>(p); }""", "uses<int>"),
}

# Around their launches is code that needs the host's headers, which must stay unread.
SLICED = {
    "unrelated": ("""int main(int, char** argv) {
                       const int count = atoi(argv[1]), half = count / 2;
                       std::vector<float> host(count);
                       float *a = static_cast<float*>(malloc(count)), (*rows)[4];
                       cudaMemcpy(a, host.data(), count, cudaMemcpyHostToDevice);
                       for (float x : host) std::cerr << x / CLOCKS_PER_SEC << errno;
                       for (int i = 0; i < count; ++i) {
                         std::string name = "step";
                         k<<<half, 1>>>(a);
                         k<<<1, 1>>>(rows[0]);
                       }
                       return ferror(stdout);
                     }""", "k<float>"),
    "constants": ("""const int size = 1;
                     void f() { const int size = 4, twice = 2 * size; enum { kThree = 3 }; int list[] = {1, 2};
                                n<twice + kThree + sizeof(list)><<<1, 1>>>(nullptr); }""", "n<19>"),
    "hidden by every kind of declarator": ("""float *a, *b, *c, *d, *e; struct P { long* x; char* y; };
        void f(P p) { int i = 0, *a; short(*b); auto [c, d] = p; unsigned* const e = 0;
                      k<<<1, 1>>>(a); k<<<1, 1>>>(b); k<<<1, 1>>>(c); k<<<1, 1>>>(d); k<<<1, 1>>>(e); }""",
                                           "k<char> k<int> k<long> k<short> k<unsigned int>"),
    "types": ("""using T = float; using U = float; namespace other { using V = char; }
                 void f() { typedef int T; using U = long; using namespace other; std::vector<T> unused;
                            k<T><<<1, 1>>>(0); k<U><<<1, 1>>>(0); k<V><<<1, 1>>>(0); }""", "k<char> k<int> k<long>"),
}
# These need what a slice leaves out, or the host's macros.
SURVEYED |= {
    "constant from a call": ("""constexpr int twice(int x) { return 2 * x; }
                                void f() { const int size = twice(3); n<size><<<1, 1>>>(nullptr); }""", "n<6>"),
    "constant by its type": ("using C = const int; void f() { C size = 5; n<size><<<1, 1>>>(nullptr); }", "n<5>"),
    "deduced class": ("""template <class T> struct B { B(T x) : p(&x) {} T* p; };
                         void f() { B b = 1.0; k<<<1, 1>>>(b.p); }""", "k<double>"),
    "macro of the host's": ("void f() { n<SEEK_END><<<1, 1>>>(nullptr); }", "n<2>"),
}

LEFT_TO_THE_HOST = {
    "member": ("template <class T> struct S { ~S() { k<T><<<1, 1>>>(nullptr); } }; void f() { S<long> s; }", "k<long>"),
    "member defined outside": ("""template <class T> struct S { void operator()(); void g(); };
                                  template <class T> void S<T>::g() { k<T><<<1, 1>>>(nullptr); }
                                  template struct S<char>;""", "k<char>"),
    "operator": ("""struct A {};
                    template <class T> void operator+(A, T x) { k<<<1, 1>>>(&x); }
                    void f() { A() + 1.0; }""", "k<double>"),
    "generic lambda": ("""template <class F> void both(F f) { f(1); f(1L); }
                          void f() { both([](auto x) { k<<<1, 1>>>(&x); }); }""", "k<int> k<long>"),
    "initializer": ("using T = short; auto* kernel = k<T>; void f(int* p) { k<<<1, 1>>>(p); }", "k<int> k<short>"),
    "default argument": ("using T = long; void g(void (*p)(T*) = k<T>) { p<<<1, 1>>>(nullptr); } void f() { g(); }",
                         "k<long>"),
    "handler": ("void f(int* p, long* q) { try { k<<<1, 1>>>(p); } catch (...) { k<<<1, 1>>>(q); } }",
                "k<int> k<long>"),
}


class Survey(ScratchTest):
    def check(self, cases: dict[str, tuple[str, str]], asks_the_host: bool) -> None:
        for name, (source, expected) in cases.items():
            with self.subTest(name):
                self.write("a.cu", KERNELS + source)
                result = self.wavecc("-S", "-w", "a.cu", "-o", "-", "--time-passes")
                symbols = re.findall(r"\.amdhsa_kernel (\S+)", result.stdout)
                names = re.findall(r"^void (.*?)\(", self.run_command("c++filt", *symbols).stdout, re.M)
                self.assertEqual(" ".join(sorted(names)), expected)
                self.assertEqual("host compiler" in result.stderr, asks_the_host)

    def test_the_usual_uses_need_no_host_compiler(self) -> None:
        self.check(SURVEYED, asks_the_host=False)

    def test_a_slice_needs_no_header_of_the_hosts(self) -> None:
        self.check(SLICED, asks_the_host=False)
        for name, (source, _) in SLICED.items():
            with self.subTest(name):
                self.write("a.cu", KERNELS + source)
                self.assertNotIn("host's headers", self.wavecc("--genco", "-w", "a.cu", "--time-passes").stderr)

    def test_the_others_are_not_missed(self) -> None:
        self.check(LEFT_TO_THE_HOST, asks_the_host=True)

    def test_a_function_of_both_sides_keeps_its_statements(self) -> None:
        self.write("a.cu", """template <class T> __global__ void child(T*) {}
            template <class T> __host__ __device__ void both(T* p) { *p = 12345; (void)child<T>; }
            __global__ void k(int* p) { both(p); }
            void f(int* p) { both(p); }""")
        self.assertIn("0x3039", self.wavecc("-S", "-w", "a.cu", "-o", "-").stdout)

    def test_an_error_in_a_launch_is_the_host_compilers_to_report(self) -> None:
        self.write("a.cu", KERNELS + "void f(int x) { k<<<1, 1>>>(x); }")
        self.assertRegex(self.wavecc("-S", "a.cu", status=1).stderr, r"a\.cu:5:\d+: error: no matching function")


if __name__ == "__main__":
    unittest.main()
