"""Random kernels whose threads wait for one another on paths of their own: syncs, locks, hand-shakes and calls.

A program is first a plan, which says what its groups of threads do together and in what order. That makes it legal: it
cannot deadlock or race. The plan is then written out, and any stretch of it may be written twice, differently, for the
two arms of a branch or the two targets of a call. Threads may leave between its steps.
"""
from __future__ import annotations

import random
from dataclasses import dataclass, field, replace
from pathlib import Path

from tests.fuzz.case import WORDS_PER_THREAD

WARP = 32
PAIR = 64  # Two warps, which meet at a named barrier.
BLOCK = 128
THREADS = [32, 32, 64, 64, 64, 96, 128, 128, 20, 48, 72]
CROWD = 200  # So many values live across the waits that the general form keeps them in scratch memory.
WARP_STEPS = ["shuffle_xor", "shuffle_down", "broadcast", "ballot", "match", "add", "max"]
MEMORY_STEPS = ["exchange", "exchange", "hand_shake"]
LOCKS = ["exchange", "compare", "test_first", "in_one_loop", "ticket"]
MAX_DEPTH = 3
# A program takes one row of each: the steps that it has beside syncs, and the ways in which it hides its plan.
EXTRA_STEPS: list[list[str]] = [[], [], ["lock"], ["lock", "lock", "group_lock"]]
WAYS: list[list[str]] = [[], ["arms"], ["arms"], ["call"], ["arms", "arms", "call", "pointer", "recursion"]]

PARAMETERS = "unsigned tid, unsigned* out, const unsigned* in, unsigned a, unsigned b"
SHARED = f"""__shared__ unsigned board[{BLOCK}], words[4];
__shared__ volatile unsigned boxes[{BLOCK}], flags[8][{BLOCK}];
__device__ void set_flags(unsigned tid, unsigned value) {{
for (int row = 0; row < 8; ++row) flags[row][tid] = value;
}}"""
# The last words of each thread's output are shared: a lock, its ticket counter, and what it guards.
LOCK_WORD, TICKET_WORD, TOTAL_WORD = WORDS_PER_THREAD - 3, WORDS_PER_THREAD - 2, WORDS_PER_THREAD - 1


@dataclass(frozen=True)
class Group:
    """The threads of an aligned run; or, with `voters`, those of them that this variable names."""
    size: int
    voters: str = ""

    @property
    def mask(self) -> str:
        if self.voters:
            return self.voters
        return "~0u" if self.size == WARP else f"{(1 << self.size) - 1}u << (tid & {WARP - self.size})"


@dataclass(frozen=True)
class Step:
    kind: str
    group: Group
    name: str = ""  # Of the variable that it declares.
    detail: str = ""  # A count of trips or a condition, the same throughout the group.
    body: list[Step] = field(default_factory=list)
    otherwise: list[Step] = field(default_factory=list)


class Planner:
    def __init__(self, chooser: random.Random, threads: int, may_leave: bool) -> None:
        self.chooser = chooser
        self.names = 0
        # Small programs are more often near the edge of what can stay in lockstep.
        self.most_steps = chooser.choice([1, 2, 2, 4])
        self.memory_steps = chooser.choice([MEMORY_STEPS, ["exchange"]])
        has_pairs = not may_leave and threads % PAIR == 0
        self.sizes = chooser.choice([[WARP], [WARP, BLOCK], [BLOCK], [4, 16, WARP], [8, WARP, WARP, BLOCK]])
        self.sizes += [PAIR] * (has_pairs and chooser.random() < 0.3)
        self.extras = chooser.choice(EXTRA_STEPS)

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def subgroup(self, outer: Group) -> Group:
        sizes = [size for size in self.sizes if size <= outer.size]
        return outer if outer.voters else Group(self.chooser.choice(sizes))

    def number(self, group: Group, counters: list[str]) -> str:
        """An expression that is the same throughout the group."""
        salt = self.chooser.randrange(100)
        index = f"tid / {group.size}" if group.size < BLOCK else "blockIdx.x"
        number = self.chooser.choice([f"{index} + {salt}", f"in[{salt} + {index}]", f"in[{salt}]"])
        return f"({number} + {self.chooser.choice(counters + ['0'])})"

    def steps(self, outer: Group, counters: list[str], depth: int) -> list[Step]:
        count = self.chooser.randint(1, max(1, self.most_steps - depth // 2))
        return [self.step(self.subgroup(outer), counters, depth) for _ in range(count)]

    def step(self, group: Group, counters: list[str], depth: int) -> Step:
        kinds = list(self.extras if group.size <= WARP else [kind for kind in self.extras if kind == "lock"])
        kinds += WARP_STEPS if group.size <= WARP else ["count"]
        kinds += [] if group.voters else self.memory_steps
        if depth < MAX_DEPTH and self.chooser.random() < 0.45 / (1 + depth):
            kinds = ["loop", "if"] + ["vote"] * (group.size <= WARP)
        kind = self.chooser.choice(kinds)
        if kind == "loop":
            name = self.name("i")
            return Step(kind, group, name, f"{self.number(group, counters)} % 3",
                        self.steps(group, counters + [name], depth + 1))
        if kind == "if":
            otherwise = self.steps(group, counters, depth + 1) if self.chooser.random() < 0.4 else []
            condition = self.chooser.choice([f"{self.number(group, counters)} % 2", f"tid < {group.size}"])
            return Step(kind, group, "", condition, self.steps(group, counters, depth + 1), otherwise)
        if kind == "vote":
            name = self.name("m")
            return Step(kind, group, name, body=self.steps(Group(group.size, name), counters, depth + 1))
        return Step(kind, group)


@dataclass(frozen=True)
class Place:
    """Where some steps are being written."""
    variables: tuple[str, ...] = ()
    depth: int = 0
    is_in_kernel: bool = True


class Writer:
    def __init__(self, chooser: random.Random, threads: int, may_leave: bool) -> None:
        self.chooser = chooser
        self.threads = threads
        self.may_leave = may_leave
        self.functions: list[str] = []
        self.ways = chooser.choice(WAYS)
        self.lock = chooser.choice(LOCKS)
        self.lock_is_shared = chooser.random() < 0.4

    def value(self) -> str:
        """It differs among the lanes, or NVIDIA's compiler could drop a shuffle of it."""
        return self.chooser.choice(["a + tid", "mix(b, tid)", f"(a ^ b) + tid * {self.chooser.randint(1, 99)}"])

    def keep(self, value: str) -> str:
        variable = self.chooser.choice("ab")
        return f"{variable} = mix({variable}, {value});"

    def condition(self) -> str:
        bound = self.chooser.randrange(self.threads)
        return self.chooser.choice([f"tid < {bound}", f"tid % {self.chooser.randint(2, 5)} == 1", "a >> 9 & 1",
                                    f"tid < {bound} || in[tid] % 3 == 0", f"b % 3 != 0 && in[tid + {bound}] & 16"])

    def own_work(self, place: Place) -> list[str]:
        choice = self.chooser.random()
        if choice < 0.12 and self.may_leave and place.is_in_kernel:
            return [f"if (({self.condition()}) && a % 3 == 0) {{",
                    "board[tid] = a; boxes[tid] = b; __threadfence_block(); set_flags(tid, 1);", *self.ending(),
                    "return;", "}"]
        if choice < 0.2:
            return ["for (unsigned k = 0; k < a % 4; ++k) b = mix(b, in[k + tid]);"]
        if choice < 0.26:
            return [f"if ({self.condition()}) own(out, tid)[2] += b;"]
        if choice < 0.3 and not place.is_in_kernel:
            return ["{ unsigned cells[20]; for (unsigned k = 0; k < 20; ++k) cells[k] = a * k; b += cells[b % 20]; }"]
        return []

    def ending(self) -> list[str]:
        return ["own(out, tid)[0] = a; own(out, tid)[1] = b;"]

    def meeting(self, group: Group) -> str:
        if group.size == BLOCK:
            # Only PTX's unaligned barrier is sure to work where the threads of a warp come to different copies.
            return "meet_block();" if self.ways else "__syncthreads();"
        if group.size == PAIR:
            return f"count_at_barrier(1 + tid / {PAIR}, {PAIR}, false);"
        return f"__syncwarp({group.mask});"

    def warp_step(self, step: Step) -> str:
        mask, size, value = step.group.mask, step.group.size, self.value()
        if step.group.voters and step.kind in ("shuffle_xor", "shuffle_down", "broadcast"):
            return f"__shfl_sync({mask}, {value}, __ffs({mask}) - 1)"
        distance = self.chooser.randrange(size)
        return {"shuffle_xor": f"__shfl_xor_sync({mask}, {value}, {distance})",
                "shuffle_down": f"__shfl_down_sync({mask}, {value}, {distance}, {size})",
                "broadcast": f"__shfl_sync({mask}, {value}, (tid & {WARP - size}) + {distance})",
                "ballot": f"__ballot_sync({mask}, ({value}) >> 7 & 1)",
                "match": f"__match_any_sync({mask}, ({value}) % 5)",
                "add": f"__reduce_add_sync({mask}, {value})",
                "max": f"__reduce_max_sync({mask}, {value})"}[step.kind]

    def exchange(self, group: Group) -> list[str]:
        other = f"(tid ^ {self.chooser.randrange(group.size)})"
        return [f"board[tid] = {self.value()};", self.meeting(group),
                f"if ({other} < {self.threads}) {self.keep(f'board[{other}]')}", self.meeting(group)]

    def hand_shake(self, group: Group) -> list[str]:
        """Each thread waits for one with a higher number, so the waits form no cycle."""
        distance = self.chooser.randint(max(1, group.size // 8), group.size - 1)
        other = f"tid + {distance}"
        flags = f"flags[{group.size.bit_length() - 1}]"  # Smaller groups may still be using theirs.
        return [f"if (tid % {group.size} + {distance} < {group.size} && {other} < {self.threads}) {{",
                f"while ({flags}[{other}] == 0) spin();", "__threadfence_block();", self.keep(f"boxes[{other}]"), "}",
                f"boxes[tid] = {self.value()}; __threadfence_block(); {flags}[tid] = 1;", self.meeting(group),
                f"{flags}[tid] = 0;", self.meeting(group)]

    def locking(self) -> tuple[list[str], list[str]]:
        """What goes before and after the work that a lock guards."""
        word = "words" if self.lock_is_shared else f"out + {LOCK_WORD}"
        tickets = "words + 1" if self.lock_is_shared else f"out + {TICKET_WORD}"
        look = f"*(volatile unsigned*)({word})"
        release = ["__threadfence();", f"atomicExch({word}, 0);"]
        if self.lock == "ticket":
            return ([f"for (unsigned ticket = atomicAdd({tickets}, 1); {look} != ticket;) spin();", "__threadfence();"],
                    ["__threadfence();", f"{look} = {look} + 1;"])
        if self.lock == "test_first":
            return [f"while (atomicExch({word}, 1)) while ({look}) spin();", "__threadfence();"], release
        attempt = f"atomicExch({word}, 1)" if self.lock == "exchange" else f"atomicCAS({word}, 0, 1)"
        return [f"while ({attempt}) spin();", "__threadfence();"], release

    def total(self, thread: str) -> str:
        """A lock in shared memory guards the words of one block."""
        return f"((volatile unsigned*)own(out, {thread}))[{TOTAL_WORD}]" if self.lock_is_shared else \
            f"((volatile unsigned*)out)[({thread}) * {WORDS_PER_THREAD} + {TOTAL_WORD}]"

    def lock_step(self) -> list[str]:
        before, after = self.locking()
        work = f"{self.total('0')} = {self.total('0')} + a;"
        if self.lock != "in_one_loop":
            return [f"if ({self.condition()}) {{", *before, work, *after, "}"]
        attempt = before[0].removeprefix("while (").removesuffix(") spin();")
        return ["for (bool done = false; !done; spin()) {", f"if ({attempt} == 0) {{", before[1], work, *after,
                "done = true;", "}", "}"]

    def group_lock(self, group: Group) -> list[str]:
        before, after = self.locking()
        total = self.total(f"tid % {WARP}")
        return ["{", f"const bool leads = tid % {WARP} + 1 == __ffs(__ballot_sync({group.mask}, 1));",
                "if (leads) {", *before, "}", f"__syncwarp({group.mask});", f"{total} = {total} + b; __threadfence();",
                f"__syncwarp({group.mask});", "if (leads) {", *after, "}", "}"]

    def step(self, step: Step, place: Place) -> list[str]:
        inner = replace(place, variables=place.variables + (step.name,) * bool(step.name))
        if step.kind == "loop":
            return [f"for (unsigned {step.name} = 0; {step.name} < {step.detail}; ++{step.name}) {{",
                    *self.steps(step.body, inner), "}"]
        if step.kind == "if":
            return [f"if ({step.detail}) {{", *self.steps(step.body, inner), "} else {",
                    *self.steps(step.otherwise, inner), "}"]
        if step.kind == "vote":
            return ["{", f"const bool joins = {self.condition()};",
                    f"const unsigned {step.name} = __ballot_sync({step.group.mask}, joins);", "if (joins) {",
                    *self.steps(step.body, inner), "}", "}"]
        if step.kind == "count" and step.group.size == PAIR:
            return [self.keep(f"count_at_barrier(1 + tid / {PAIR}, {PAIR}, a & 8)")]
        if step.kind == "count":
            return self.exchange(step.group) if self.ways else [self.keep("__syncthreads_count(a & 8)")]
        if step.kind in MEMORY_STEPS:
            return self.exchange(step.group) if step.kind == "exchange" else self.hand_shake(step.group)
        if step.kind in WARP_STEPS:
            return [self.keep(self.warp_step(step))]
        return self.lock_step() if step.kind == "lock" else self.group_lock(step.group)

    def function(self, steps: list[Step], place: Place, is_recursive: bool) -> str:
        body = self.steps(steps, replace(place, is_in_kernel=False))
        name = f"f{len(self.functions)}"
        parameters = "".join(f", unsigned {variable}" for variable in place.variables)
        deeper = f"{name}(tid, out, in, b, a + 1, levels - 1{''.join(f', {each}' for each in place.variables)})"
        self.functions.append("\n".join([
            f"__device__ __noinline__ unsigned {name}({PARAMETERS}, unsigned levels{parameters}) {{",
            *[f"if (levels != 0) return mix({deeper}, a);"] * is_recursive, *body, "return mix(a, b);", "}"]))
        return name

    def obscured(self, steps: list[Step], place: Place) -> list[str]:
        way = self.chooser.choice(self.ways)
        place = replace(place, depth=place.depth + 1)
        if way == "arms":
            return [f"if ({self.condition()}) {{", *self.steps(steps, place), "} else {",
                    *self.steps(steps, place), "}"]
        callee = self.function(steps, place, way == "recursion")
        if way == "pointer":
            callee = f"(({self.condition()}) ? {callee} : {self.function(steps, place, False)})"
        return [self.keep(f"{callee}(tid, out, in, a, b, a % 4{''.join(f', {each}' for each in place.variables)})")]

    def steps(self, steps: list[Step], place: Place) -> list[str]:
        lines = self.own_work(place)
        while steps:
            count = self.chooser.randint(1, len(steps))
            if self.ways and place.depth < MAX_DEPTH and self.chooser.random() < 0.4 / (1 + place.depth):
                lines += self.obscured(steps[:count], place)
            else:
                count = 1
                lines += self.step(steps[0], place)
            lines += self.own_work(place)
            steps = steps[count:]
        return lines


def generate(chooser: random.Random, _folder: Path) -> tuple[str, int, int]:
    """Gives the program's text, and the blocks and threads to launch."""
    threads = chooser.choice(THREADS)
    may_leave = chooser.random() < 0.5
    plan = Planner(chooser, threads, may_leave).steps(Group(BLOCK), [], 0)
    writer = Writer(chooser, threads, may_leave)
    body = writer.steps(plan, Place())
    crowd = range(CROWD if chooser.random() < 0.1 else 0)
    text = "\n".join([
        SHARED,
        "__device__ unsigned* own(unsigned* out, unsigned tid) {",
        f"return out + (blockIdx.x * blockDim.x + tid) * {WORDS_PER_THREAD};", "}",
        *writer.functions,
        "__global__ void kernel(unsigned* out, const unsigned* in) {",
        "const unsigned tid = threadIdx.x;", "unsigned a = in[tid], b = in[tid + 200] + blockIdx.x;",
        "board[tid] = 0; set_flags(tid, 0); if (tid < 4) words[tid] = 0;", "__syncthreads();",
        *(f"const unsigned kept{index} = b = b * 5 + in[tid + {index}];" for index in crowd),
        *body, *(f"a = a * 3 + kept{index};" for index in reversed(crowd)), *writer.ending(), "}", ""])
    return text, chooser.choice([1, 1, 2]), threads
