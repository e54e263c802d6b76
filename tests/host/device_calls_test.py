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
struct Destroyed { __device__ Destroyed() = default; __device__ ~Destroyed() {} int x; };
"""

# Each line has one such call.
REFUSED = """int a() { return plain(); }
int b() { return declared(1); }
int c() { return templated(1); }
int d() { return deduced(); }
int e() { return overloaded(1); }
int f() { return Functor()(); }
int g() { return Functor().outside(); }
int h() { return Functor().unmarked(); }
void i(void* place) { new (place) Constructed; }
void j() { __syncthreads(); }
int k(int* p) { return atomicAdd(p, 1); }
int l() { auto lambda = [] __device__() -> int { return 1; }; return lambda(); }
__host__ __device__ int m() { return plain() + 1; }
struct N { N(); int x; }; N::N() : x(plain()) {}
template <class T> int o(T) { return plain(); } template int o(int);
struct P { __attribute__((used)) int f() { return plain(); } };
"""

ACCEPTED = """
template <class F> __host__ __device__ int either(F f) { return f(); }
template int either(Functor);
template <class T> struct Members {
  int before() { return 1; }
  __host__ __device__ int between() { __syncthreads(); return plain(); }
  int after() { return 2; }
};
template struct Members<int>;
struct Implicit { Constructed member; int x = plain(); };
__device__ Constructed shadow;
struct Virtual { __device__ virtual int f() { return 1; } __device__ virtual ~Virtual() {} };
__global__ void kernel(Destroyed) {}
int never_called() { return Implicit().x + either(Functor()); }
int main() {
  decltype(plain()) size = sizeof(templated(1.0)) + noexcept(deduced());
  int (*volatile address)() = plain;
  kernel<<<1, 1>>>(Destroyed{});
  printf("%d %d %d %d", size, address != nullptr, overloaded(1.0f), Functor().both());
}
"""


class DeviceCalls(ScratchTest):
    def check(self, *flags: str) -> None:
        self.write("device.h", DEVICE_CODE)
        self.write("refused.cu", REFUSED)
        errors = self.wavecc("-c", "refused.cu", "-include", "device.h", "--extended-lambda", *flags, status=1).stderr
        lines = re.findall(r"^refused\.cu:(\d+):\d+: error: .*host code cannot call a __device__", errors, re.MULTILINE)
        self.assertEqual({int(line) for line in lines}, set(range(1, REFUSED.count("\n") + 1)), errors)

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

    def test_the_users_own_warning_stays_a_warning(self) -> None:
        self.write("a.cu", 'void old() __attribute__((warning("too old")));\nvoid f() { old(); }')
        self.assertRegex(self.wavecc("-c", "a.cu").stderr, r"a\.cu:2:\d+: warning: .*too old")


if __name__ == "__main__":
    unittest.main()
