// One 16-bit format's types and functions, on clang's own arithmetic types. cuda_fp16.h and cuda_bf16.h each include
// this with COC_NATIVE, COC_ONE, COC_TWO and COC_NAME(before, after) defined.

struct __align__(2) COC_ONE {
    COC_NATIVE value;

    COC_ONE() = default;
    template <class T, class = char[__is_arithmetic(T) ? 1 : -1]>
    __host__ __device__ COC_ONE(T from) : value(static_cast<COC_NATIVE>(from)) {}
    __host__ __device__ operator float() const { return value; }
};

struct __align__(4) COC_TWO {
    typedef COC_NATIVE Pair __attribute__((ext_vector_type(2)));
    COC_ONE x, y;

    __host__ __device__ Pair pair() const { return __builtin_bit_cast(Pair, *this); }
    __host__ __device__ static COC_TWO of(Pair pair) { return __builtin_bit_cast(COC_TWO, pair); }
};

#define COC_ARITHMETIC(name, op)                                                                   \
    COC_BOTH COC_ONE operator op(COC_ONE a, COC_ONE b) { return COC_NATIVE(a.value op b.value); }  \
    COC_BOTH COC_TWO operator op(COC_TWO a, COC_TWO b) { return COC_TWO::of(a.pair() op b.pair()); } \
    COC_BOTH COC_ONE &operator op##=(COC_ONE &a, COC_ONE b) { return a = a op b; }                 \
    COC_BOTH COC_TWO &operator op##=(COC_TWO &a, COC_TWO b) { return a = a op b; }                 \
    COC_BOTH COC_ONE __h##name(COC_ONE a, COC_ONE b) { return a op b; }                            \
    COC_BOTH COC_TWO __h##name##2(COC_TWO a, COC_TWO b) { return a op b; }
COC_ARITHMETIC(add, +) COC_ARITHMETIC(sub, -) COC_ARITHMETIC(mul, *) COC_ARITHMETIC(div, /)
#undef COC_ARITHMETIC
COC_BOTH COC_TWO __h2div(COC_TWO a, COC_TWO b) { return a / b; }
COC_BOTH COC_ONE operator-(COC_ONE a) { return COC_NATIVE(-a.value); }
COC_BOTH COC_TWO operator-(COC_TWO a) { return COC_TWO::of(-a.pair()); }
COC_BOTH COC_ONE __hneg(COC_ONE a) { return -a; }
COC_BOTH COC_TWO __hneg2(COC_TWO a) { return -a; }
COC_DEV COC_ONE __habs(COC_ONE a) { return __builtin_elementwise_abs(a.value); }
COC_DEV COC_TWO __habs2(COC_TWO a) { return COC_TWO::of(__builtin_elementwise_abs(a.pair())); }
COC_DEV COC_ONE __hfma(COC_ONE a, COC_ONE b, COC_ONE c) { return __builtin_elementwise_fma(a.value, b.value, c.value); }
COC_DEV COC_TWO __hfma2(COC_TWO a, COC_TWO b, COC_TWO c) {
    return COC_TWO::of(__builtin_elementwise_fma(a.pair(), b.pair(), c.pair()));
}

#define COC_EXTREME(name)                                                                                       \
    COC_DEV COC_ONE __h##name(COC_ONE a, COC_ONE b) { return __builtin_elementwise_##name##num(a.value, b.value); } \
    COC_DEV COC_TWO __h##name##2(COC_TWO a, COC_TWO b) {                                                        \
        return COC_TWO::of(__builtin_elementwise_##name##num(a.pair(), b.pair()));                              \
    }
COC_EXTREME(min) COC_EXTREME(max)
#undef COC_EXTREME

#define COC_COMPARISON(name, op)                                                    \
    COC_BOTH bool operator op(COC_ONE a, COC_ONE b) { return a.value op b.value; }  \
    COC_BOTH bool __h##name(COC_ONE a, COC_ONE b) { return a op b; }                \
    COC_BOTH COC_TWO __h##name##2(COC_TWO a, COC_TWO b) { return {a.x op b.x, a.y op b.y}; }
COC_COMPARISON(eq, ==) COC_COMPARISON(ne, !=) COC_COMPARISON(lt, <) COC_COMPARISON(le, <=)
COC_COMPARISON(gt, >) COC_COMPARISON(ge, >=)
#undef COC_COMPARISON

#define COC_THROUGH_FLOAT(name, function)                             \
    COC_DEV COC_ONE h##name(COC_ONE a) { return function(float(a)); } \
    COC_DEV COC_TWO h2##name(COC_TWO a) { return {h##name(a.x), h##name(a.y)}; }
COC_THROUGH_FLOAT(exp, __expf) COC_THROUGH_FLOAT(log, __logf) COC_THROUGH_FLOAT(sqrt, __builtin_amdgcn_sqrtf)
COC_THROUGH_FLOAT(rsqrt, __builtin_amdgcn_rsqf) COC_THROUGH_FLOAT(rcp, __builtin_amdgcn_rcpf)
#undef COC_THROUGH_FLOAT

COC_BOTH COC_ONE COC_NAME(__float2, )(float a) { return a; }
COC_BOTH COC_ONE COC_NAME(__float2, _rn)(float a) { return a; }
COC_BOTH COC_ONE COC_NAME(__double2, )(double a) { return a; }
COC_BOTH COC_ONE COC_NAME(__int2, _rn)(int a) { return a; }
COC_BOTH float COC_NAME(__, 2float)(COC_ONE a) { return a; }
COC_BOTH COC_TWO COC_NAME(__float2, 2_rn)(float a) { return {a, a}; }
COC_BOTH COC_TWO COC_NAME(__floats2, 2_rn)(float a, float b) { return {a, b}; }
COC_BOTH COC_TWO COC_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
COC_BOTH float2 COC_NAME(__, 22float2)(COC_TWO a) { return {a.x, a.y}; }
COC_BOTH COC_TWO COC_NAME(__halves2, 2)(COC_ONE a, COC_ONE b) { return {a, b}; }
COC_BOTH COC_TWO COC_NAME(make_, 2)(COC_ONE a, COC_ONE b) { return {a, b}; }
COC_BOTH COC_ONE COC_NAME(__low2, )(COC_TWO a) { return a.x; }
COC_BOTH COC_ONE COC_NAME(__high2, )(COC_TWO a) { return a.y; }
COC_BOTH float __low2float(COC_TWO a) { return a.x; }
COC_BOTH float __high2float(COC_TWO a) { return a.y; }
COC_BOTH unsigned short COC_NAME(__, _as_ushort)(COC_ONE a) { return __builtin_bit_cast(unsigned short, a); }
COC_BOTH COC_ONE COC_NAME(__ushort_as_, )(unsigned short a) { return __builtin_bit_cast(COC_ONE, a); }

#define COC_SHUFFLE(name, Lane)                                                                     \
    COC_DEV COC_ONE name(unsigned mask, COC_ONE v, Lane lane, int width = 32) {                     \
        return COC_NAME(__ushort_as_, )(name(mask, int(COC_NAME(__, _as_ushort)(v)), lane, width)); \
    }                                                                                               \
    COC_DEV COC_TWO name(unsigned mask, COC_TWO v, Lane lane, int width = 32) {                     \
        return __builtin_bit_cast(COC_TWO, name(mask, __builtin_bit_cast(int, v), lane, width));    \
    }
COC_SHUFFLE(__shfl_sync, int) COC_SHUFFLE(__shfl_xor_sync, int)
COC_SHUFFLE(__shfl_up_sync, uint) COC_SHUFFLE(__shfl_down_sync, uint)
#undef COC_SHUFFLE

COC_DEV COC_ONE atomicAdd(COC_ONE *p, COC_ONE v) {
    return __hip_atomic_fetch_add(&p->value, v.value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}

#undef COC_NATIVE
#undef COC_ONE
#undef COC_TWO
#undef COC_NAME
