"""Random arithmetic in the shapes that the simplifier and instruction selection look for, and in near misses of them.

Values feed one another, some are the same in all threads, and some are made under branches or in loops.
"""
from __future__ import annotations

import random
import re
from pathlib import Path

from tests.fuzz.case import INPUT_WORDS, WORDS_PER_THREAD

THREADS = 96
# A kind of value is one letter. An `s` is within 2^15 of zero, so that signed arithmetic on it cannot overflow.
TYPES = {"w": "uint32_t", "q": "uint64_t", "s": "int", "b": "bool", "f": "float", "d": "double", "h": "__half",
         "p": "__half2"}
FROM_WORDS = {"w": "{0}", "q": "((uint64_t){0} << 32 | {1})", "s": "(int16_t){0}", "b": "({0} & 4) != 0",
              "f": "any_float({0})", "d": "any_double({0}, {1})", "h": "any_half({0})",
              "p": "__halves2half2(any_half({0}), any_half({1}))"}
TO_BITS = {"w": "{0}", "q": "{0}", "s": "{0}", "b": "{0}", "f": "float_bits({0})", "d": "double_bits({0})",
           "h": "half_bits({0})", "p": "(half_bits(__low2half({0})) | half_bits(__high2half({0})) << 16)"}
MASKS = [0, 1, 2, 3, 7, 15, 31, 32, 63, 64, 65, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000, 0xffff, 0x10000, 0xff00,
         0xff0000, 0x7fffff, 0x800000, 0xffffff, 0x1000000, 0xff00ff, 0xff00ff00, 0xff000000, 0xffff0000, 0x7fffffff,
         0x80000000, 0xfffffff0, 0xffffffef, 0xfffffffe, 0xffffffff, 0x3f800000, 0x55555555]
REALS = ["0.0", "-0.0", "1.0", "-1.0", "0.5", "-0.5", "2.0", "4.0", "-4.0", "3.0", "0.1", "0.15915494", "255.0",
         "65504.0", "1e-40", "1e38", "0x1p-126", "0x1p127", "0x1p-24", "0x1p31"]
# A capital stands for one of these, drawn anew each time unless a digit follows it.
CHOICES = {
    "K": [f"{mask}U" for mask in MASKS],
    "W": [f"{high << 32 | low}UL" for high in (0, 0, 1, 0x7fffffff, 0x80000000, 0xffffffff) for low in MASKS],
    "I": [f"({number})" for number in (-32767, -256, -17, -16, -8, -3, -2, 2, 3, 4, 7, 8, 10, 64, 65, 255, 641, 32767)],
    "N": [str(bits) for bits in [*range(1, 32), *[8, 16, 24] * 6]],
    "M": [str(bits) for bits in [*range(1, 64), *[31, 32, 33] * 6]],
    "Y": ["0", "8", "16", "24"],
    "P": ["0x3210", "0x0123", "0x5410", "0x7632", "0x4440", "0x6420", "0x1032", "0x7351"],
    "R": [f"({number}f)" for number in REALS],
    "D": [f"({number})" for number in [*REALS, "1e-310", "0x1p1023", "0x1p-1022"]],
    "T": ["int8_t", "uint8_t", "int16_t", "uint16_t"],
    "S": ["int32_t", "uint32_t"],
    "L": ["int64_t", "uint64_t"],
    "O": ["+", "+", "-", "*", "&", "|", "^"],
    "A": ["+", "+", "-", "*", "*"],
    "B": ["&", "|", "^"],
    "V": ["/", "%"],
    "C": ["<", "<=", ">", ">=", "==", "!="],
    "E": ["min", "max"],
    "U": ["floor", "ceil", "trunc", "rint", "round", "fabs", "fabs", "sqrt"],
}
# By the kind that they make. `$w` is any word, and `$w1` the same one throughout its form.
FORMS = {
    "w": """
        $w $O $w; $w $O $K; $K - $w; ~$w; -$w; $w << $N; ($S)$w >> $N; $w << ($w & 31); ($S)$w >> ($w % 32); ($T)$w
        ($S)$w >> $N & $K; ($w & $K) >> $N; ($T)($w >> $Y); ($S)($w << $N) >> $N; ($S)($w << $N1) >> $N1
        ($w << $N) $O $w; ($w + $w) << $N; ($w $O $w) $O $w; ($w $O $K) $O $K; ($w1 $O $w) $O $w1
        ($w1 $O $w) $O ($w1 $O $w); ($w1 & $K) $B ($w1 & $K); ($w1 & $w) $B (~$w1 & $w); (($w ^ $w1) & $w) ^ $w1
        ($w1 & $w2) $B1 ($w1 & $w3) $B1 ($w2 & $w3); $w & ~$w; ($w & $K1) | ($w & ~$K1)
        ($w << $N1) $O ($w >> (32 - $N1)); ($w1 << ($w2 & 31)) $O ($w1 >> (-$w2 & 31))
        ($w >> $Y & 255) << $Y | ($w >> $Y & 255) << $Y | ($w & $K); $w << 16 | (uint16_t)$w
        ($w & $K) * ($w & $K) + $w; (uint32_t)($T)($w >> $Y) $O (uint32_t)($T)($w >> $Y); ($w >> $N) * ($w >> $N)
        (uint32_t)((int)$w >> $N) * (uint32_t)((int)$w >> $N) + $w; $w $V ($K | 1); $w $V ($w >> $N | 1); (int)$w $V $I
        $w $V (1U << ($w & 31)); ($w & $K) $V (($w & $K) + 1 | 2); $s; $s * $s + $s; ($s + $I) * $I; $s * 256 >> $N
        $E(($S1)$w, ($S1)$w); $E($E(($S1)$w, ($S1)$K), ($S1)$K); $E($E(($S1)$w, ($S1)$w), ($S1)$w)
        ($S1)$w1 $C ($S1)$w2 ? $w1 : $w2; (int)$w1 $C 0 ? -$w1 : $w1; $w1 $C $w2 ? $w1 - $w2 : 0
        $b ? $w : $w; $b ? $K : $K; $b ? $w1 $O $K : $w1; $w $O $b; $w + $w + $b; $w - $w - $b; -(uint32_t)$b
        $w + $w + ($w1 + $w < $w1); $q; ($L)$q >> $M; $q >> 32; __popc($w) + $w; __clz($w); __ffs($w); __brev($w)
        __popcll($q); __clzll($q); __ffsll($q); __umul24($w, $w); __mul24($w, $w); __umulhi($w, $w); __mulhi($w, $w)
        __usad($w, $w, $w); __sad($w, $w, $w); __funnelshift_r($w, $w, $w); __funnelshift_l($w, $w, $N)
        __funnelshift_rc($w, $w, $w & 63); __byte_perm($w, $w, $P); __byte_perm($w, $w, $w & 0x7777); __dp4a($w, $w, $w)
        float_bits($f); __float2int_rz($f); __float2int_rn($f); __float2int_rd($f); __float2uint_rz($f)
        half_bits($h)""",
    "q": """
        $q $O $q; $q $O $W; $W - $q; ~$q; $q << $M; ($L)$q >> $M; $q << ($w & 63); ($L)$q >> ($w & 63); ($S)$w; $s
        (uint64_t)($S)$w $O (uint64_t)($S)$w; (uint64_t)($S)$w * ($S)$w + $q; $q + ((uint64_t)($S)$w << $N)
        (uint64_t)$w << 32 | $w; (uint64_t)$w + $w + $b; (uint64_t)$w - $w - $b; (uint64_t)$w + $w + ($q >> 32)
        (uint64_t)$w - $w - ($q >> 32 & 1); ((uint64_t)$w + $w >> 32) + $w + $w; ((uint64_t)$w - $w >> 63) + $w
        $q + $q + ($q1 + $q < $q1); ($q $O $W) $O $W; ($q1 $O $q) $O $q1; ($L)($q << $M) >> $M; ($q & $W) >> $M
        $q1 << $M1 | $q1 >> (64 - $M1); $q $V ($W | 1); $q $V ($q >> $M | 1); (int64_t)$q $V $I
        (int64_t)($S)$w $V ((int64_t)$s | 1); ((int64_t)$q >> 1) $V ((int64_t)$q >> $M | 1); $E(($L1)$q, ($L1)$q)
        $b ? $q : $q; $b ? $W : $W; $q $O $b; (int64_t)$s * $I + $s; __umul64hi($q, $q); __mul64hi($q, $q)
        ((__uint128_t)$q * $q + $q) >> $M; double_bits($d); to_integer($d); to_integer($f)""",
    "s": """
        ($T)$w / 2; (int16_t)$w; $I; ($s + $s) / 2; ($s - $s) >> 1; ($s + $I) >> 1; $s * $s >> 16; $s $V $I
        ($s * $I + $s) % 32767; ($s + $I) * 4 >> 3; $s $V ($s | 1) / 2; $E($s, $s); $E($s, $I); $b ? $s : $I
        $s1 < 0 ? -($s1 / 2) : $s1 / 2; (int)($w & 15) - $b; (int)$w >> 17; (int)threadIdx.x""",
    "b": """
        ($S1)$w $C ($S1)$w; ($S1)$w $C ($S1)$K; ($w & $K) $C $K; ($w $O $w) $C 0; $w1 + $K $C $w1; $w1 + $K $C $w1 + $K
        ($L1)$q $C ($L1)$q; ($L1)$q $C ($L1)$W; ($L1)($S)$w $C ($L1)($S)$w; $s $C $s; $s $C $I; $s1 + $I $C $s1 + $I
        $s % $I $C 0; (uint32_t)($s - $I) $C $K; ($b ? $K : $K) $C $K; ($T)$w $C ($T)$w; !$b; $b $B $b; $b && !$b
        $b || $b; $b $C $b; $b ? $b : $b; $f $C $f; $f $C $R; !($f $C $f); $f1 != $f1; $f $C $D; $d $C $d; !($d $C $D)
        __hlt($h, $h); __heq($h, $h); __hgeu($h, $h)""",
    "f": """
        $f $A $f; $f $A $R; $R - $f; -$f; -$f $A $f; $f $A -fabsf($f); $f / $f; $f / $R; 1 / $f; $U{}f($f); $R
        fmaf($f, $f, $f); fmaf($f, $R, $f); fmaf(-$f, $f, $R); f$E{}f($f, $f); f$E{}f(f$E{}f($f, $R), $R)
        __saturatef($f); $f1 $C $f2 ? $f1 : $f2; $f1 $C 0 ? -$f1 : $f1; $b ? $f : $f; $b ? $R : $R; $b ? -$f : $f
        copysignf($f, __uint_as_float($w)); ldexpf($f, $s % 300); fmodf($f, $f); ($S)$w; ($T)($w >> $Y); $w >> $N
        ($L)$q; ($L)$q >> $M; $s; $b; $d; (double)$f $A $f; (double)$f $A $D; $U((double)$f); (double)$f / $f
        __uint_as_float($w); __uint_as_float(float_bits($f) $B $K); __half2float($h); __high2float($p)
        fmaf(__low2float($p), __high2float($p), $f); fmaf(-__half2float($h), $f, __half2float(__habs($h)))""",
    "d": """
        $d $A $d; $d $A $D; $D - $d; -$d; -$d $A fabs($d); $d / $d; $d / $D; $U($d); $D; fma($d, $d, $d)
        fma($d, $D, -$d); f$E($d, $d); f$E($d, $D); $b ? $d : $d; $b ? $D : $D; $d1 $C $d2 ? $d1 : $d2
        copysign($d, __longlong_as_double($q)); ldexp($d, $s % 2200); ($S)$w; ($L)$q; ($L)$q >> $M; $b; $f; -$f
        __longlong_as_double($q)""",
    "h": """
        __hadd($h, $h); __hsub($h, $h); __hmul($h, $h); __hfma($h, $h, $h); __hneg($h); __habs($h); __h$E($h, $h)
        __hadd_sat($h, $h); __float2half($f); __float2half($R); __double2half($d); __int2half_rn($s); $b ? $h : $h
        __float2half(__half2float($h) $A __half2float($h)); __float2half(__half2float($h) $A $R); __low2half($p)
        __high2half($p); __ushort_as_half(($S)$w >> $Y); __ushort_as_half(half_bits($h) $B $K)
        __float2half(fmaf(__half2float($h), __half2float($h), __half2float($h)))""",
    "p": """
        __hadd2($p, $p); __hsub2($p, $p); __hmul2($p, $p); __hfma2($p, $p, $p); __hneg2($p); __habs2($p)
        __h$E{}2($p, $p); __halves2half2($h, $h); __half2half2($h); __lowhigh2highlow($p); __lows2half2($p, $p)
        __highs2half2($p, $p); __floats2half2_rn($f, $f); __floats2half2_rn($R, $R); $b ? $p : $p""",
}
THEMES = ["w", "w", "wb", "wq", "wqb", "wsb", "wsqb", "f", "fb", "fwb", "fdb", "dqb", "hp", "hpfb", "hpwb", "wqsbfdhp"]
PLACEHOLDER = re.compile(r"\$([A-Za-z])(\d?)(\{\})?")  # The braces end a name.


class Writer:
    def __init__(self, chooser: random.Random) -> None:
        self.chooser = chooser
        self.theme = chooser.choice(THEMES)
        self.uniform_share = chooser.choice([0, 0.2, 0.6, 1])
        self.names: dict[str, list[str]] = {kind: [] for kind in TYPES}
        self.count = 0
        # A program with few forms uses each several times over, and in one another.
        self.forms = {kind: chooser.choices([form.strip() for form in re.split("[;\n]", text.strip())],
                                            k=chooser.choice([3, 6, 40])) for kind, text in FORMS.items()}

    def fresh(self, kind: str) -> str:
        thread = "" if self.chooser.random() < self.uniform_share else " + threadIdx.x"
        words = (f"in[{self.chooser.randrange(INPUT_WORDS - THREADS)}{thread}]" for _ in range(2))
        return FROM_WORDS[kind].format(*words)

    def value(self, kind: str, depth: int) -> str:
        roll = self.chooser.random()
        if depth > 0 and roll < 0.4:
            return self.expression(kind, depth - 1)
        if self.names[kind] and roll < 0.9:
            return self.chooser.choice(self.names[kind][-4:])
        return f"({TYPES[kind]})({self.fresh(kind)})"

    def expression(self, kind: str, depth: int) -> str:
        bound: dict[str, str] = {}

        def fill(match: re.Match[str]) -> str:
            letter, name = match[1], match[1] + match[2]
            if name == letter or name not in bound:
                bound[name] = self.chooser.choice(CHOICES[letter]) if letter.isupper() else self.value(letter, depth)
            return bound[name]

        return f"({TYPES[kind]})({PLACEHOLDER.sub(fill, self.chooser.choice(self.forms[kind]))})"

    def loop_over_bits(self, result: str, start: str) -> str:
        choose = self.chooser.choice
        use = choose(["bits &= bits - 1", "bits = (bits - 1) & bits", "bits >>= 1", "bits /= 2", "bits >>= 2"])
        step = f"count = count {choose('++-^')} ({choose(['1U', choose(CHOICES['K']), self.value('w', 0)])})"
        loop = choose([f"for (; bits; {use}) {step};", f"do {{ {step}; {use}; }} while (bits);",
                       f"while (({use})) {step};", f"for (; bits; {use}) {{ {result} += count; {step}; }}"])
        bits, count = choose(["uint32_t", "uint64_t", "uint16_t"]), choose([*CHOICES["T"], *CHOICES["S"], "uint64_t"])
        return f"{{ {bits} bits = {start}; {count} count = {self.value('w', 0)}; {loop} {result} ^= count + bits; }}"

    def statement(self) -> str:
        kind = self.chooser.choice(self.theme)
        value = self.expression(kind, self.chooser.choice([0, 1, 1, 2]))
        shape = self.chooser.choices(["define", "branch", "loop", "bits"], [12, 2, 1, 2 * (kind in "wq")])[0]
        if shape == "define" or not self.names[kind]:
            self.count += 1
            self.names[kind].append(f"{kind}{self.count}")
            return f"{TYPES[kind]} {self.names[kind][-1]} = {value};"
        if shape == "bits":
            return self.loop_over_bits(self.chooser.choice(self.names[kind][-3:]), value)
        assignment = f"{self.chooser.choice(self.names[kind][-3:])} = {value};"
        if shape == "branch":
            effect = self.chooser.choice(["", "++result[0];"])  # It keeps the branch from becoming a select.
            return f"if ({self.expression('b', 0)}) {{ {assignment} {effect} }}"
        return f"for (unsigned trip = {self.fresh('w')} % 4; trip > 0; --trip) {assignment}"

    def outputs(self) -> list[str]:
        """The last value of each kind, and a share of the others: one that is used only once can be fused."""
        share = self.chooser.choice([0.1, 0.5, 1])
        shown = [TO_BITS[kind].format(name) for kind, names in self.names.items() for name in names
                 if name == names[-1] or self.chooser.random() < share]
        words = (1 + index % (WORDS_PER_THREAD - 1) for index in range(len(shown)))
        return [f"result[{word}] = mix(result[{word}], {bits});" for word, bits in zip(words, shown)]


def generate(chooser: random.Random, folder: Path) -> tuple[str, int, int]:
    """The text, the number of blocks, and the threads in each."""
    writer = Writer(chooser)
    text = "\n".join([
        "__global__ void kernel(unsigned* __restrict__ out, const unsigned* __restrict__ in) {",
        f"unsigned* const result = out + threadIdx.x * {WORDS_PER_THREAD};",
        *(writer.statement() for _ in range(chooser.choice([4, 10, 25]))), *writer.outputs(), "}", ""])
    return text, 1, THREADS
