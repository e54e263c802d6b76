"""Both passes see the same macros, typedefs and traits in the system's headers, whichever headers the device reads."""
import re
import unittest

from tools import programs
from tools.scratch import ScratchTest

HARNESS = programs.ROOT / "tests/lower/cases/agree.cuh"
# These alone leave the device pass with its brief headers, if no name asks for more.
BRIEF_HEADERS = "climits cfloat cstdint cstddef cstdio cstdlib cmath"
SYSTEM_HEADERS = BRIEF_HEADERS + """ endian.h errno.h fcntl.h inttypes.h signal.h pthread.h unistd.h sys/types.h
    sys/stat.h sys/time.h sys/mman.h sys/param.h netinet/in.h array atomic chrono complex functional iostream map memory
    mutex optional string string_view tuple type_traits variant vector"""
TYPES = """int8_t, uint64_t, int_fast16_t, uint_fast32_t, int_least16_t, intmax_t, uintptr_t, ssize_t, off_t, pid_t,
    time_t, clock_t, mode_t, ino_t, wint_t, sig_atomic_t, __int128_t, max_align_t, div_t, fpos_t, FILE, timeval,
    timespec, tm, struct stat, sockaddr_in, pthread_mutex_t, sigset_t, std::string, std::string_view, std::vector<int>,
    std::vector<bool>, std::map<int, float>, std::unique_ptr<int>, std::shared_ptr<int>, std::function<void()>,
    std::optional<double>, std::variant<int, char>, std::tuple<char, long>, std::pair<int, char>, std::array<short, 3>,
    std::complex<float>, std::atomic<int>, std::mutex, std::chrono::seconds, std::chrono::steady_clock::time_point,
    std::ostream, std::streamsize, std::exception"""
TRAITS = """is_signed is_integral is_class is_empty is_polymorphic is_aggregate is_standard_layout is_trivially_copyable
    is_default_constructible is_copy_constructible is_nothrow_move_constructible is_copy_assignable
    is_nothrow_move_assignable is_trivially_destructible has_virtual_destructor is_swappable
    has_unique_object_representations""".split()
VALUES_IN_A_CASE = 500
# A body of numbers, operators and other macros. It may be a type or a string all the same, which `describe` takes too.
NUMERIC_MACRO = re.compile(r"^#define (\w+) [-~( ]*\d[-+*/|&<>~() \w.]*$", re.M)


def includes(headers):
    return "".join(f"#include <{header}>\n" for header in headers.split())


class Agreement(ScratchTest):
    def macros_of(self, headers):
        self.write("headers.cpp", includes(headers))
        listing = self.run_command("g++", "-std=c++17", "-dM", "-E", "headers.cpp").stdout
        plain = [each for each in NUMERIC_MACRO.finditer(listing) if not re.search(r"\d(D[FDL]|F\d|[Ff]\d)", each[0])]
        return sorted(each[1] for each in plain)

    def check(self, text, *flags):
        self.write("agree.cu", text)
        self.wavecc("-w", "-arch=gfx1100", *flags, "agree.cu", "-o", "agree")
        self.assertEqual(self.output_of("agree"), "")

    def check_macros(self, headers, names, *flags):
        text = includes(headers) + f'#include "{HARNESS}"\n'
        for start in range(0, len(names), VALUES_IN_A_CASE // 2):
            text += f"CASE(from_{names[start]}) {{\n"
            for name in names[start:start + VALUES_IN_A_CASE // 2]:
                value = f"{{ constexpr double value = {name}; log.bytes(value); log(sizeof({name})); }}"
                text += f"#ifdef {name}\n{value}\n#endif\n"
            text += "}\n"
        self.check(text, *flags)

    def test_macros(self):
        names = self.macros_of(SYSTEM_HEADERS)
        self.assertGreater(len(names), 1000)
        self.check_macros(SYSTEM_HEADERS, [name for name in names if not re.search("LDBL|FLT[0-9]|DEC|_M?.*l$", name)])

    def test_macros_of_the_brief_headers(self):
        folder = programs.ROOT / "include/wavecc"
        brief = "".join(path.read_text() for path in [folder / "c_macros.h", *folder.glob("std/*.h")])
        names = [name for name in self.macros_of(BRIEF_HEADERS) if f"#define {name} " in brief and "LDBL" not in name]
        self.assertGreater(len(names), 40)
        self.check_macros(BRIEF_HEADERS, names)

    def test_types_and_traits(self):
        traits = " ".join(f"log(std::{trait}<T>::value);" for trait in TRAITS)
        text = includes(SYSTEM_HEADERS) + f"""#include "{HARNESS}"
            template <class T> BOTH void describe(Log& log) {{ log(sizeof(T)); log(alignof(T)); {traits} }}
            template <class... T> BOTH void describe_all(Log& log) {{ (describe<T>(log), ...); }}
            CASE(types) {{ describe_all<{TYPES}>(log); }}"""
        self.check(text, "-std=c++17")
        self.check(text, "-std=c++20")
        # clang and g++ disagree on whether a std::unique_ptr has standard layout.
        self.require("clang++-22")
        self.check(text.replace("std::unique_ptr<int>,", ""), "-ccbin", "clang++-22")


class UnreadHeaders(ScratchTest):
    """Whether or not the standard headers are read, the kernels must be those that reading them gives."""

    def compile(self, text, *flags):
        self.write("a.cu", text)
        times = self.wavecc("--genco", "-w", "a.cu", "--time-passes", *flags).stderr
        return self.read("a.hsaco"), "host's headers" in times

    def check(self, text, needs_them):
        code, reads_them = self.compile(text)
        self.assertEqual(reads_them, needs_them)
        self.assertEqual((code, True), self.compile(text, "-isystem", "."))

    def test_host_code_does_not_need_them(self):
        self.check(includes("chrono random iostream unistd.h sys/time.h cuda_fp16.h") + """
            struct Log { void say() { fputs("hello", stderr); } };
            __global__ void k(half* p) { *p = *p + half(sqrtf(2)); }
            int main() { std::mt19937 random(errno); return access("f", R_OK) + std::chrono::seconds(1).count(); }""",
                   needs_them=False)

    def test_whatever_could_tell_the_difference_does(self):
        store = "\n__global__ void k(long* p) { *p = VALUE; }"
        cases = {
            "in a kernel": "#define VALUE W_OK",
            "in a constant": "const int VALUE = W_OK;",
            "in a device function": "__device__ int f() { return W_OK; }\n#define VALUE f()",
            "in a constexpr function": "constexpr int f() { return W_OK; }\nenum { VALUE = f() };",
            "tested": "#ifdef W_OK\n#define VALUE 1\n#else\n#define VALUE 2\n#endif",
            "compared": "#if W_OK == 2\n#define VALUE 1\n#else\n#define VALUE 2\n#endif",
            "made a string": "#define S(x) #x\n#define T(x) S(x)\n#define VALUE sizeof(T(W_OK))",
            "pasted": "enum { v2 = 1, vW_OK };\n#define P(x) v##x\n#define Q(x) P(x)\n#define VALUE Q(W_OK)",
            "defined before the header": "#define EDOM 7\n#include <cerrno>\n#define VALUE EDOM",
            "undefined by the header": "#define VALUE 3\n#define fopen 5\n#include <cstdio>\n"
                                       "#ifndef fopen\n#undef VALUE\n#define VALUE 4\n#endif",
            "a type": "#define VALUE sizeof(useconds_t)",
        }
        for name, text in cases.items():
            with self.subTest(name):
                self.check("#include <unistd.h>\n" + text + store, needs_them=True)

    def test_a_header_of_the_users_comes_first(self):
        self.write("random", "#define VALUE 3")
        self.write("a.cu", "#include <random>\n__global__ void k() { static_assert(VALUE == 3); }")
        self.assertEqual(self.wavecc("--genco", "-I.", "a.cu").stderr, "")


if __name__ == "__main__":
    unittest.main()
