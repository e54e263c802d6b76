"""Extended lambdas: what goes beyond nvcc, and what must be an error rather than a wrong result."""
import unittest

from tools.programs import ROOT, WAVECC
from tools.scratch import ScratchTest

KERNEL = 'template <class F> __global__ void k(F f) { printf("%d\\n", (int)f()); }\n'
ON_HOST = "#ifndef __CUDA_ARCH__\n{}\n#endif\n"
ON_DEVICE = "#ifdef __CUDA_ARCH__\n{}\n#endif\n"


def launch(value: object) -> str:
    return f"k<<<1, 1>>>([=] __device__ {{ return {value}; }});"


def in_main(text: str) -> str:
    return f"int main(int n, char**) {{\n{text}\nreturn cudaDeviceSynchronize(); }}\n"


REFUSED = {
    "one lambda more in each pass":
        (in_main(ON_HOST.format(launch(1)) + launch(2) + "\n" + ON_DEVICE.format(launch(3))), "no one counterpart"),
    "unrelated lambdas":
        (in_main(ON_HOST.format(launch(1)) + "++n;\n" + ON_DEVICE.format(launch(2))), "no one counterpart"),
    "another function":
        (ON_HOST.format(f"void f() {{ {launch(1)} }}") + ON_DEVICE.format(f"void g() {{ {launch(2)} }}"),
         "host code has this lambda in 'f'"),
    "a capture for the device alone":
        ("__device__ int n;\n" + in_main(launch("\n" + ON_DEVICE.format("n +") + "1")), "cannot use 'n'"),
    "no capture": ("__device__ int n;\n" + in_main("k<<<1, 1>>>([] __device__ { return n; });"), "not captured"),
    "a misspelt alias": ("typedef int T;\n" + in_main(ON_DEVICE.format("typedef flaot T;") + launch("T(1)")), "flaot"),
    "a hidden variable":
        (in_main("using T = decltype(n); { char n = 0;" + launch("sizeof(T) + n") + "}"), "a later declaration hides"),
    "an unknown result":
        ("template <class T> __global__ void use(T*) {}\n"
         + in_main("auto f = [] __device__ { return 1.0; }; use<<<1, 1>>>((decltype(f())*)nullptr);"),
         "trailing result type"),
    "a local type": (in_main("struct S { int x; } s{1};" + launch("s.x")), "local to a host function"),
    "a parameter of another type":
        (ON_HOST.format("typedef int T;") + ON_DEVICE.format("typedef float T;") + "__global__ void plain(T) {}",
         "other parameters"),
}


class Lambdas(ScratchTest):
    def test_what_nvcc_refuses_with_gcc(self) -> None:
        self.wavecc(ROOT / "tests/host/lambdas.cu", "--extended-lambda", "-O2", "-Xcompiler", "-Wall,-Wextra,-Werror",
                    "-run")

    def test_with_clang(self) -> None:
        self.require("clang++-22")
        self.wavecc(ROOT / "tests/host/lambdas.cu", "--extended-lambda", "-ccbin", "clang++-22", "-run")
        for name in ("lambda_surroundings", "lambda_closure_types"):
            source = ROOT / f"tests/programs/headers/{name}.cu"
            self.assertEqual(self.wavecc(source, "--extended-lambda", "-ccbin", "clang++-22", "-run").stdout,
                             source.with_suffix(".expected").read_text())

    def test_in_the_oldest_standard(self) -> None:
        self.write("a.cu", KERNEL + in_main(launch("n") + "k<<<1, 1>>>([=] __host__ __device__ { return n + 1; });"))
        self.assertEqual(self.wavecc("a.cu", "--extended-lambda", "-std=c++11", "-run").stdout, "1\n2\n")

    def test_a_lambda_of_one_pass_does_not_disturb_the_others(self) -> None:
        self.write("a.cu", KERNEL + in_main(ON_HOST.format("auto unused = [] __device__ {};") + "++n;\n" + launch("n")
                                            + "\n" + ON_DEVICE.format(launch(3))))
        self.assertEqual(self.wavecc("a.cu", "--extended-lambda", "-run").stdout, "2\n")

    def test_headers_of_one_name_and_headers_read_twice(self) -> None:
        self.write("one/f.h", launch(1))
        self.write("two/f.h", "SAME(\n" + launch("VALUE") + ")")
        self.write("a.cu", KERNEL + "#define SAME(...) __VA_ARGS__\n" + in_main(
            '#define VALUE 2\n#include "two/f.h"\n#include "one/f.h"\n'
            '#undef VALUE\n#define VALUE 3\n#include "two/f.h"'))
        self.assertEqual(self.wavecc("a.cu", "--extended-lambda", "-run").stdout, "2\n1\n3\n")

    def test_from_the_standard_input(self) -> None:
        self.write("a.cu", KERNEL + in_main(launch(4)))
        command = '"$0" -x cu - --extended-lambda -run < a.cu'
        self.assertEqual(self.run_command("sh", "-c", command, WAVECC).stdout, "4\n")

    def test_a_kernel_template_of_another_namespace_is_no_counterpart(self) -> None:
        template = "{ template <class T> __global__ void t(T) {} }"
        self.write("a.cu", ON_HOST.format(f"namespace a {template}\nvoid f() {{ a::t<<<1, 1>>>(1); }}")
                   + ON_DEVICE.format(f"namespace b {template}"))
        self.assertIn("'t' at a.cu:2 has no one counterpart", self.wavecc("-c", "a.cu", status=1).stderr)

    def test_what_cannot_be_right_is_a_located_error(self) -> None:
        for name, (source, complaint) in REFUSED.items():
            with self.subTest(name):
                self.write("a.cu", KERNEL + source)
                errors = self.wavecc("-c", "a.cu", "--extended-lambda", status=1).stderr
                self.assertRegex(errors, rf"a\.cu:\d+:\d+: error: .*{complaint}")


if __name__ == "__main__":
    unittest.main()
