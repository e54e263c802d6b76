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


if __name__ == "__main__":
    unittest.main()
