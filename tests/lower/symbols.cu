// Kernels and variables whose symbols must equal clang's.
struct Plain {};
typedef struct { int x; } Named;
enum Colour { kRed, kGreen };
template <class T, int N> struct Box {
  struct Inner {};
  typedef T Element;
  template <class U> struct Rebind {};
};
namespace outer {
struct Thing { enum class Mode : char { kOn = 1 }; int field; __device__ int get() const { return 1; } };
template <class T> struct Holder { using Type = T; };
inline namespace v1 { union Both {}; }
__global__ void nested(Thing, Thing*, const Thing*, Thing::Mode, Both) {}
static __global__ void nested_static(Holder<Thing>, Holder<Holder<Thing>>) {}
__device__ int counter;
}  // namespace outer
namespace {
struct Hidden {};
__global__ void anonymous(Hidden, Hidden*) {}
}  // namespace

__device__ float plain_variable;
__constant__ int table[4];
extern "C" __global__ void unmangled(int) {}
static __global__ void file_static() {}
__global__ void builtins(bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long, unsigned long, long long,
                         unsigned long long, float, double, wchar_t, char16_t, char32_t, __int128, decltype(nullptr)) {}
__global__ void pointers(const float* __restrict__, const float*, volatile int*, const volatile int* const*, void*, int (*)[3][4],
                         const int (*)[3], float* __restrict__*) {}
__global__ void functions(int (*)(int), void (*)(), int (*)(int), int outer::Thing::*, int (outer::Thing::*)() const, outer::Thing) {}
__global__ void classes(Plain, Named, Colour, Box<Plain, 2>, Box<Plain, 2>::Inner, Box<int, -3>::Rebind<Named>, Box<Plain, 2>*) {}
__global__ void many(char*, short*, int*, long*, float*, double*, bool*, void*, char**, short**, int**, long**, float**, long**, float**) {}

__device__ int helper(int x) { return x; }
template <class T> __global__ void simple(T*, const T*, T, int*) {}
template <class T, class U, int N, bool B> __global__ void several(U, T, Box<T, N>, T (*)[N], Box<U, 4>) {}
template <unsigned long N, Colour C, outer::Thing::Mode M, char X> __global__ void values() {}
template <class... Types> __global__ void pack(int, Types*...) {}
template <int... Values> __global__ void value_pack() {}
template <class T> __global__ void dependent(typename T::Element, typename outer::Holder<T>::Type*, outer::Holder<T>) {}
template <template <class> class Outer, class T> __global__ void templates(Outer<T>, T) {}
template <int (*Function)(int), float* Variable> __global__ void addresses() {}
template <class T> __global__ void allocates(T* p, decltype(new T(1)), decltype(::new T{2}), decltype(new T)) {}
template <class T> __global__ void destroys(T*, decltype(delete (T*)nullptr)*, decltype(((T*)nullptr)->~T())*) {}
namespace outer {
template <class T> static __global__ void static_template(T, Thing) {}
}  // namespace outer

template __global__ void simple<float>(float*, const float*, float, int*);
template __global__ void simple<int*>(int**, int* const*, int*, int*);
template __global__ void several<Plain, short, 3, true>(short, Plain, Box<Plain, 3>, Plain (*)[3], Box<short, 4>);
template __global__ void values<~0UL, kGreen, outer::Thing::Mode::kOn, 'a'>();
template __global__ void pack<>(int);
template __global__ void pack<Plain, const Plain>(int, Plain*, const Plain*);
template __global__ void value_pack<1, -2>();
template __global__ void dependent<Box<int, 1>>(int, Box<int, 1>*, outer::Holder<Box<int, 1>>);
template __global__ void templates<outer::Holder, Named>(outer::Holder<Named>, Named);
template __global__ void addresses<helper, &plain_variable>();
template __global__ void outer::static_template<Colour>(Colour, outer::Thing);
template __global__ void allocates<int>(int*, int*, int*, int*);
template __global__ void destroys<int>(int*, void*, void*);
