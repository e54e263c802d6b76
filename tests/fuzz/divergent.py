"""Random kernels whose threads go their own ways: nested loops, gotos, switches, calls, shared memory and barriers.

Any whole line of a function's statements, and any braced run of lines, can be deleted without bringing in undefined
behaviour. The reducer relies on that.
"""
from __future__ import annotations

import random
from pathlib import Path

from tests.fuzz.case import WORDS_PER_THREAD
from tests.fuzz.expressions import INTEGER_TYPES, OWN_WORDS, RECORD_FIELDS, Expressions, Scope

PARAMETERS = ("int tid, const uint32_t* in, const uint32_t* board, uint32_t* own, uint32_t* result, "
              "uint32_t* anywhere, uint32_t u0, int fuel, uint32_t v0, uint64_t v1")
SYNC_KINDS = ("exchange", "shuffle", "ballot")
MAX_NESTING = 3
MAX_WORK = 3000


class Body(Expressions):
    """Writes one function. Its variables are all declared at the top, so that a goto may land anywhere."""

    def __init__(self, chooser: random.Random, threads: int, callees: dict[str, int], is_kernel: bool) -> None:
        super().__init__(chooser, Scope(threads, scalars=["v0", "v1"], uniforms=["u0"]))
        self.callees = callees  # With the work of each.
        self.is_kernel = is_kernel
        self.lines: list[str] = []
        self.statements_left = chooser.randint(8, 36) if is_kernel else chooser.randint(2, 10)
        self.uses_goto = chooser.random() < 0.3
        self.labels: list[int] = []  # The lines where one may go.
        self.work = 0
        self.repeats = 1
        self.in_loop = False

    def declare(self) -> None:
        chooser, scope = self.chooser, self.scope
        self.lines.append(f"{chooser.choice(['int', 'int', 'int', 'long', 'short'])} i0 = 0, i1 = 0; "
                          "int i2 = 0, i3 = 0, k0 = 0, k1 = 0;")
        for index in range(2, 2 + chooser.choice([1, 2, 4, 6, 24 if self.is_kernel else 1])):
            self.lines.append(f"{chooser.choice(INTEGER_TYPES + ['uint32_t'] * 4)} v{index} = {self.integer(1)};")
            scope.scalars.append(f"v{index}")
        for index in range(chooser.choice([0, 0, 1, 2])):
            self.lines.append(f"{chooser.choice(['float', 'double'])} f{index} = {self.real(1)};")
            scope.floats.append(f"f{index}")
        for index in range(chooser.choice([0, 1, 1, 2])):
            size = chooser.choice([2, 3, 4, 8, 8, 20])
            element = chooser.choice(INTEGER_TYPES) if index else "uint32_t"
            self.lines.append(f"{element} a{index}[{size}] = {{({element}){self.integer(1)}}};")
            scope.arrays.append((f"a{index}", size))
        for names, kind, count in ((scope.records, "Record", 2), (scope.overlays, "Overlay", 1)):
            for index in range(chooser.choice([0, 0, count])):
                self.lines.append(f"{kind} {kind.lower()}{index} = {{}};")
                names.append(f"{kind.lower()}{index}")

    def pointer(self) -> str:
        """To two words that this thread owns, in any kind of memory."""
        local = [f"a0 + {self.chooser.randint(0, size - 2)}" for name, size in self.scope.arrays[:1]]
        local += [f"{name}.i + 1" for name in self.scope.records]
        return self.chooser.choice(["own", "own + 2", "result + 1", "anywhere", *local, *local])

    def call(self) -> str:
        affordable = [name for name, work in self.callees.items() if self.work + work * self.repeats < MAX_WORK]
        if not affordable:
            return self.assignment()
        first, second = self.chooser.choice(affordable), self.chooser.choice(affordable)
        self.work += max(self.callees[first], self.callees[second]) * self.repeats
        callee = first if self.chooser.random() < 0.85 else f"({self.condition(0)} ? {first} : {second})"
        return (f"{self.chooser.choice(self.scope.scalars)} = {callee}(tid, in, board, own, result, {self.pointer()}, "
                f"u0, 2, {self.integer(1)}, {self.integer(1)});")

    def assignment(self) -> str:
        place, value = self.place(), self.integer(self.chooser.randint(1, 3))
        return self.chooser.choice([f"{place} = {value};", f"{place} ^= {value};", f"{place} += (uint64_t){value};"])

    def run_of_copies(self) -> str:
        to, words = self.chooser.choice([("own", OWN_WORDS), ("result", WORDS_PER_THREAD - 1), ("anywhere", 2)])
        start = self.small(1)
        return " ".join(f"{to}[{i}] {self.chooser.choice(['=', '+='])} in[2048 + {start} + {i}];"
                        for i in range(self.chooser.randint(2, words)))

    def bulk_access(self) -> str:
        size = self.chooser.choice([str(self.chooser.randint(0, 8)), f"({self.leaf(0)} & 7)"])
        return self.chooser.choice([f"__builtin_memset({self.pointer()}, (int){self.leaf(0)}, {size});",
                                    f"__builtin_memcpy({self.pointer()}, (const char*)in + tid, {size});"])

    def accumulation(self) -> str:
        """A loop of one block: the kind that is unrolled by a factor and has its total kept in a register."""
        total = self.place(0)
        self.scope.counters["j"] = 100
        terms = " ^ ".join(self.strided_input() for _ in range(self.chooser.randint(1, 2)))
        del self.scope.counters["j"]
        limit, step = self.chooser.choice(["(int)(u0 % 23)", "tid % 11", "70"]), self.chooser.randint(1, 3)
        self.work += 10 * self.repeats
        header = self.chooser.choice([f"{kind} j = 0; j {order} {limit}; j += {step}" for order in ("<", "<=")
                                      for kind in ("int", "unsigned")] + [f"int j = {limit}; j > 0; j -= {step}"])
        if self.chooser.random() < 0.3:
            stride = self.chooser.choice(["4", "u0 % 5 + 1", "(int)(u0 & 3) + 1"])
            kind, order = self.chooser.choice(["int", "unsigned", "long"]), self.chooser.choice(["<", "<="])
            header = f"{kind} j = tid % 7; j {order} {limit}; j += {stride}"
        return f"for ({header}) {total} += (uint64_t)({terms});"

    def guarded_loads(self) -> str:
        """A run of bounds checks, as at the edge of a tile."""
        def one() -> str:
            guard, loaded = self.condition(0), self.chooser.choice([self.strided_input(), "result[1]", "anywhere[1]"])
            to = self.chooser.choice([self.place(0), self.chooser.choice(self.scope.scalars), "own[1]", "result[1]"])
            return self.chooser.choice([
                f"if ({guard}) {to} = {loaded};", f"if ({guard}) {to} ^= {loaded};", f"{to} = {guard} ? {loaded} : 0;",
                f"if ({guard}) {to} = {loaded}; else {to} = {self.leaf(0)};"])
        return " ".join(one() for _ in range(self.chooser.randint(2, 4)))

    def simple_statement(self) -> str:
        scope, choose = self.scope, self.chooser.choice
        return self.pick(
            (12, self.assignment), (1.5 * bool(self.callees), self.call), (0.6, self.run_of_copies),
            (0.5, self.bulk_access), (1.5, self.guarded_loads), (1.5 * (self.repeats < 10), self.accumulation),
            (len(scope.floats), lambda: f"{choose(scope.floats)} = {self.real(2)};"),
            (0.5 * len(scope.records), lambda: f"record0 = {self.condition(0)} ? record1 : record0;"),
            (0.3 * len(scope.records), lambda: "record1 = record0;"),
            (0.8, lambda: f"anywhere = {self.condition(0)} ? {self.pointer()} : {self.pointer()};"),
            (0.4 * self.is_kernel, lambda: choose([f"atomicAdd(&totals[0], (uint32_t){self.integer(1)});",
                                                   f"atomicXor(&totals[1], (uint32_t){self.integer(1)});"])),
            (3 * self.in_loop, lambda: f"if ({self.condition(1)}) {choose(['break', 'continue'])};"),
            (2 * self.uses_goto, lambda: f"if ({self.condition(1)} && fuel-- > 0) goto ?;"),
            (0.7 * (not self.is_kernel), lambda: f"if ({self.condition(1)}) return {self.integer(1)};"))

    def block(self, nesting: int) -> None:
        for _ in range(self.chooser.randint(1, 3)):
            self.statement(nesting)

    def statement(self, nesting: int) -> None:
        self.statements_left -= 1
        self.work += self.repeats
        self.labels.append(len(self.lines))
        if nesting > MAX_NESTING or self.statements_left <= 0 or self.chooser.random() < 0.55:
            self.lines.append(self.simple_statement())
        else:
            self.chooser.choices([self.branch, self.loop, self.switch], [5, 5 * (self.repeats < 60), 1])[0](nesting)

    def branch(self, nesting: int) -> None:
        self.lines.append(f"if ({self.condition(2)}) {{")
        self.block(nesting + 1)
        if self.chooser.random() < 0.5:
            self.lines.append("} else {")
            self.block(nesting + 1)
        self.lines.append("}")

    def switch(self, nesting: int) -> None:
        self.lines.append(f"switch ((int)({self.integer(1)} & 7)) {{")
        labels = [f"case {value}:;" for value in range(8)] + ["default:;"]
        for label in self.chooser.sample(labels, self.chooser.randint(2, 5)):
            self.lines.append(label)
            self.statement(nesting + 1)
            if self.chooser.random() < 0.7:
                self.lines.append("break;")
        self.lines.append("}")

    def loop(self, nesting: int) -> None:
        chooser, name = self.chooser, f"i{nesting}"
        bound = chooser.choice([1, 2, 3, 4, 4, 7, 8, 16 if self.repeats < 4 else 2])
        limit = chooser.choice([str(bound), str(bound), f"(int)(u0 % {bound + 1})",
                                f"(int)((uint32_t){self.leaf(0)} % {bound + 1})"])
        step = chooser.choice([1, 1, 1, 2, 3])
        opening, closing = chooser.choice([
            (f"for ({name} = 0; {name} < {limit}; {name} += {step}) {{", "}"),
            (f"for ({name} = 0; {name} < {limit}; {name} += {step}) {{", "}"),
            (f"for ({name} = {limit} - 1; {name} >= 0; {name} -= {step}) {{", "}"),
            (f"for ({name} = 0; {name} <= {limit} - 1 && {self.condition(0)}; ++{name}) {{", "}"),
            (f"{name} = 0; do {{", f"}} while (++{name} < {limit});")])
        if opening.startswith("for") and chooser.random() < 0.3:
            opening = f'_Pragma("unroll {chooser.choice(["", "1", "2", "3", "4"])}") {opening}'
        self.lines.append(opening)
        was_in_loop, self.in_loop = self.in_loop, True
        self.repeats *= bound
        # A goto into the loop may find the counter anywhere near its range.
        self.scope.counters[name] = 100 if self.uses_goto else bound
        self.block(nesting + 1)
        del self.scope.counters[name]
        self.repeats //= bound
        self.in_loop = was_in_loop
        self.lines.append(closing)

    def resolve_gotos(self, start: int) -> None:
        """Aims the gotos since line `start` at statements among those same lines."""
        for index in range(start, len(self.lines)):
            if "goto ?" in self.lines[index]:
                target = self.chooser.choice([line for line in self.labels if line >= start])
                self.lines[index] = self.lines[index].replace("goto ?", f"goto line{target}")
                if not self.lines[target].startswith("line"):
                    self.lines[target] = f"line{target}:; {self.lines[target]}"

    def divergent_part(self) -> None:
        start = len(self.lines)
        self.block(0)
        self.resolve_gotos(start)

    def sync(self, kind: str) -> None:
        value, to = f"(uint32_t){self.integer(1)}", self.chooser.choice(self.scope.scalars)
        if kind == "exchange":
            self.lines.append(f"{{ uint32_t next = {value}; __syncthreads(); board[tid] = next; __syncthreads(); }}")
        elif kind == "shuffle":
            distance = self.chooser.choice([self.chooser.randint(1, 31), 16, "u0 & 31"])
            direction, width = self.chooser.choice(["up", "down"]), self.chooser.choice([32, 32, 16, 4])
            self.lines.append(self.chooser.choice([
                f"{to} = __shfl_xor_sync(~0U, {value}, {distance});",
                f"{to} = __shfl_{direction}_sync(~0U, {value}, {distance}, {width});"]))
        else:
            self.lines.append(f"{to} = __ballot_sync(~0U, {self.condition(1)});")

    def meeting_arms(self) -> None:
        """A divergent branch whose arms each have their own call of the same barriers, shuffles and votes."""
        kinds = self.chooser.choices(SYNC_KINDS, k=self.chooser.randint(1, 2))
        for opening in (f"if (in[id + {self.chooser.randrange(500)}] & 16) {{", "} else {"):
            self.lines.append(opening)
            for kind in kinds:
                if self.chooser.random() < 0.5:
                    self.divergent_part()
                self.sync(kind)
        self.lines.append("}")

    def converged_part(self, nesting: int) -> None:
        """Statements that the whole block runs together, around others where it need not."""
        kind = self.chooser.choices(["divergent", *SYNC_KINDS, "arms", "uniform"],
                                    [8, 1.5, 1, 0.7, 0.7, 1.5 * (nesting < 2)])[0]
        if kind == "divergent":
            self.divergent_part()
        elif kind in SYNC_KINDS:
            self.sync(kind)
        elif kind == "arms":
            self.meeting_arms()
        else:
            name, limit = f"k{nesting}", self.chooser.choice(["2", "(int)(u0 % 3)"])
            self.lines.append(self.chooser.choice([f"if ({self.uniform_condition()}) {{",
                                                   f"for ({name} = 0; {name} < {limit}; ++{name}) {{"]))
            self.repeats *= 2
            for _ in range(self.chooser.randint(1, 3)):
                self.converged_part(nesting + 1)
            self.repeats //= 2
            self.lines.append("}")

    def hash_variables(self) -> None:
        scope = self.scope
        values = scope.scalars + [f"float_bits({name})" for name in scope.floats]
        values += [f"{name}[{i}]" for name, size in scope.arrays for i in {0, size // 2, size - 1}]
        values += [f"{name}.{member}" for name in scope.records for member in self.chooser.sample(RECORD_FIELDS, 4)]
        values += [f"{name}.wide[{i}]" for name in scope.overlays for i in range(2)]
        self.lines += [f"v0 = mix(v0, {value});" for value in values[1:]]

    def function(self, name: str) -> str:
        self.declare()
        start = len(self.lines)
        while self.statements_left > 0:
            self.statement(0)
        self.resolve_gotos(start)
        if self.chooser.random() < 0.1:
            self.lines.append(f"if (fuel > 0 && {self.condition(0)}) "
                              f"v0 = {name}(tid, in, board, own, result, {self.pointer()}, u0, fuel - 1, v1, v0);")
            self.work *= 3
        self.hash_variables()
        inlining = "__noinline__ " if self.chooser.random() < 0.25 else ""
        return "\n".join([f"static __device__ {inlining}uint32_t {name}({PARAMETERS}) {{", *self.lines, "return v0; }"])

    def kernel(self) -> str:
        threads, restrict = self.scope.threads, self.chooser.choice(["", "__restrict__"])
        bounds = self.chooser.choice(["", f"__launch_bounds__({threads})"])
        # Without these stores, the first loads of `result` see what the launch began with.
        words_set = self.chooser.choice([0, WORDS_PER_THREAD])
        self.scope.uniforms += ["u1", "blockIdx.x"]
        self.declare()
        while self.statements_left > 0:
            self.converged_part(0)
        self.hash_variables()
        return "\n".join([
            f"__global__ void {bounds} kernel(uint32_t* {restrict} out, const uint32_t* {restrict} in) {{ "
            f"__shared__ uint32_t board[{threads}], owned[{threads * OWN_WORDS}], totals[2]; "
            "int tid = threadIdx.x, id = blockIdx.x * blockDim.x + tid, fuel = 4; "
            f"uint32_t u0 = in[blockIdx.x + {self.chooser.randrange(500)}], u1 = in[{self.chooser.randrange(500)}]; "
            "uint32_t v0 = in[id]; uint64_t v1 = (uint64_t)in[id + 1000] << 32 | in[id + 500]; "
            f"uint32_t *own = owned + tid * {OWN_WORDS}, *result = out + id * {WORDS_PER_THREAD}, *anywhere = own; "
            f"for (int i = 0; i < {OWN_WORDS}; ++i) own[i] = i; "
            f"for (int i = 0; i < {words_set}; ++i) result[i] = i; "
            "board[tid] = v0; if (tid < 2) totals[tid] = 0; __syncthreads();",
            *self.lines,
            f"__syncthreads(); result[{WORDS_PER_THREAD - 1}] = v0 + own[0] + own[1] * 3 + own[2] * 5 + own[3] * 7 + "
            "totals[0] + totals[1]; }"])


def generate(chooser: random.Random, _folder: Path) -> tuple[str, int, int]:
    """The kernel's text, blocks and threads."""
    threads = chooser.choice([32, 64, 96])
    table = ", ".join(str(chooser.getrandbits(15)) for _ in range(8))
    parts = [f"static __device__ {chooser.choice(['const', ''])} int16_t table[8] = {{{table}}};"]
    callees: dict[str, int] = {}
    for index in range(chooser.choice([0, 0, 1, 2, 3])):
        body = Body(chooser, threads, dict(callees), is_kernel=False)
        parts.append(body.function(f"function{index}"))
        callees[f"function{index}"] = body.work * (3 if body.uses_goto else 1)
    parts.append(Body(chooser, threads, callees, is_kernel=True).kernel())
    return "\n".join(parts) + "\n", chooser.choice([1, 2]), threads
