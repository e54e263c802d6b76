"""Host code that calls a __device__ function is refused, but never where nvcc accepts it."""
import re
import unittest

from tools.scratch import ScratchTest

DEVICE_CODE = """
__device__ int plain() { return 1; }
__device__ int declared(int);
template <class T> __device__ T templated(T x) { return x; }
__device__ auto deduced() { return 1; }
__device__ int overloaded(int) { return 1; }
int overloaded(float) { return 2; }
struct Functor {
  __device__ int operator()() const { return 1; }
  __device__ int outside();
  __device__ int unmarked();
  __host__ __device__ int both();
};
__device__ int Functor::outside() { return 1; }
int Functor::unmarked() { return plain() + __popc(1); }
__device__ int Functor::both() { return 3; }
struct Constructed { __device__ Constructed() {} int x; };
template <class T> __global__ void kernel(T) {}
struct Abstract { __device__ virtual int dispatched() { return 1; } };
__device__ int only_called() { return 1; }
struct Destroyed { __device__ Destroyed() = default; __device__ ~Destroyed() {} int x; };
"""

# Each line has one such call. With its address taken, only the host compiler can tell what a name means.
REFUSED = """int a() { return plain(); }
int e() { return overloaded(1); }
int f() { return Functor()(); }
void i(void* place) { new (place) Constructed; }
void j() { __syncthreads(); }
int k(int* p) { return atomicAdd(p, 1); }
int l() { auto lambda = [] __device__() -> int { return 1; }; return lambda(); }
__host__ __device__ int m() { return plain() + 1; }
struct N { N(); int x; }; N::N() : x(plain()) {}
template <class T> int o(T) { return plain(); } template int o(int);
struct P { __attribute__((used)) int f() { return plain(); } };
"""
ADDRESSES = "auto first = &plain; auto second = &__syncthreads; using ::atomicAdd;"

# Likewise, but the names have no other meaning.
EVIDENT = """int b() { return declared(1); }
int c() { return templated(1); }
int d() { return deduced(); }
int g() { return Functor().outside(); }
int h() { return Functor().unmarked(); }
int q(Abstract& object) { return object.dispatched(); }
void r() { if (false) only_called(); }
inline int s() { return only_called(); }
constexpr int t(int x) { return x ? only_called() : 0; }
template <class T> __host__ __device__ int u(T) { return only_called(); }
void v() { kernel<<<1, 1>>>([] __host__ __device__() { return only_called(); }); }
void w() { Destroyed variable; }
void x(Destroyed* pointer) { pointer->~Destroyed(); }
void y(Destroyed* pointer) { delete pointer; }
template <class T> __host__ __device__ void z(T) { __syncwarp(); }
"""

ACCEPTED = """
#include <cstdio>
#include <string>
template <class F> __host__ __device__ int either(F f) { return f(); }
template <class T> struct Members {
  int before() { return 1; }
  __host__ __device__ int between() { return templated(T()); }
  int after() { return 2; }
  __device__ int member() { return 3; }
  int through_this() { return member(); }
};
int unused() { return Members<int>().between() + Members<int>().before() + Members<int>().after(); }
__device__ int shadowed() { return 1; }
int local_meaning() { auto shadowed = [] { return 2; }; return shadowed() + sizeof(only_called()); }
struct DeviceText { __device__ int length() const { return 0; } };
size_t library_meaning(const std::string& text) { return text.length(); }
void discarded() { if constexpr (false) only_called(); }
struct Implicit { Constructed member; int x = plain(); };
__device__ Constructed shadow;
struct Virtual { __device__ virtual int f() { return 1; } __device__ virtual ~Virtual() {} };
int never_called() { return Implicit().x + either(Functor()); }
int main() {
  decltype(plain()) size = sizeof(templated(1.0)) + noexcept(plain());
  int (*volatile address)() = plain;
  kernel<<<1, 1>>>(Destroyed{});
  printf("%d %d %d %d", size, address != nullptr, overloaded(1.0f), Functor().both());
}
"""


class DeviceCalls(ScratchTest):
    def check(self, *flags: str) -> None:
        self.write("device.h", DEVICE_CODE)
        for calls, rest in ((REFUSED, ADDRESSES), (EVIDENT, "")):
            self.write("a.cu", calls + rest)
            errors = self.wavecc("-c", "a.cu", "-include", "device.h", "--extended-lambda", *flags, status=1).stderr
            lines = re.findall(r"^a\.cu:(\d+):\d+: error: .*host code cannot call a __device__", errors, re.MULTILINE)
            self.assertEqual({int(line) for line in lines}, set(range(1, calls.count("\n") + 1)), errors)

        self.write("accepted.cu", ACCEPTED)
        result = self.wavecc("accepted.cu", "-include", "device.h", "-Xcompiler", "-Wall,-Wextra", "-run", *flags)
        self.assertEqual((result.stdout, result.stderr), ("8 1 2 3", ""))

    def test_with_gcc(self) -> None:
        for level in ("-O0", "-O2"):
            with self.subTest(level):
                self.check(level)

    def test_with_clang(self) -> None:
        self.require("clang++-22")
        self.check("-ccbin", "clang++-22", "-O1")

    def test_a_pragma_lets_the_call_through_until_it_happens(self) -> None:
        self.write("a.cu", "__device__ int d() { return 1; }\n#pragma nv_exec_check_disable\n"
                           "__host__ __device__ int f() { return d(); }\nint main() { return f(); }")
        self.assertIn("only __device__", self.wavecc("a.cu", "-run", status=-6).stderr)

    def test_a_default_member_initializer_runs_the_constructors_initializers(self) -> None:
        self.write("a.cu", """struct Counter { __device__ Counter(long start) : value{start} { ++value; } long value; };
            struct Lane { __device__ Lane(int mask) : bits(__popc(mask)) {} int bits; };
            struct Queue { Counter counter{42}; };
            int main() { return Queue().counter.value; }""")
        self.wavecc("a.cu", "-run", status=42)

    def test_the_users_own_warning_stays_a_warning(self) -> None:
        self.write("a.cu", 'void old() __attribute__((warning("too old")));\nvoid f() { old(); }')
        self.assertRegex(self.wavecc("-c", "a.cu").stderr, r"a\.cu:2:\d+: warning: .*too old")


if __name__ == "__main__":
    unittest.main()
