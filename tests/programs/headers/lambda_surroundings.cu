// flags: --extended-lambda
// What an extended lambda sees of the function and the classes around it.
#include <cstdint>
#include <cstdio>
#include <type_traits>
#include <vector>

__managed__ long result;
template <class F> __global__ void run(F f) { result = f(); }
template <class F> void show(const char* what, F f) {
  result = -1;
  run<<<1, 1>>>(f);
  cudaDeviceSynchronize();
  printf("%s: %ld\n", what, result);
}

// Whatever a lambda fails to see of its function, it finds here instead, and prints another number.
__device__ int pick(int) { return 1; }
constexpr int width = 1, shadowed = 1;
typedef char Real;
namespace near {
__device__ int pick(int) { return 20; }
__device__ int only_here() { return 300; }
enum class Colour : short { red = 4, green };
}
namespace far {
__device__ int pick(double) { return 4000; }
}

void using_names() {
  using near::pick;
  using far::pick;
  show("using-declarations", [] __device__ { return pick(0) + pick(0.0); });
  namespace alias = near;
  using namespace alias;
  show("using-directive", [] __device__ { return only_here() + (int)Colour::green; });
}

constexpr int square(int x) { return x * x; }
typedef double money_t;
struct pair_t { int first, second; };

void constants(int argument) {
  typedef unsigned short Count;
  const Count width = 3;
  const auto twice = 2 * width;
  int const braced{square(twice)};
  constexpr int parenthesized(5);
  const near::Colour colour = near::Colour::red;
  const float half = 0.5f;
  static const int kept = 7;
  enum { local = 9 };
  show("constants", [] __device__ {
    char sized[width + twice + braced + parenthesized + (int)colour + kept + local];
    return sizeof sized + (int)(200 * half);
  });
  show("captured constants", [=] __device__ { return std::integral_constant<int, twice + braced>::value + argument; });
  const money_t price = 2.5 * argument;
  const pair_t pair = {argument, 8};
  const int64_t later = argument + square(2);
  show("not constants", [=] __device__ { return (int)(price * 100) + pair.first * pair.second + later; });
  {
    int width = argument * 10;
    show("a variable hides a constant", [=] __device__ { return width + twice; });
  }
  [] { show("inside a lambda that captures nothing", [=] __device__ { return width + braced; }); }();
}

void first_table(int i) {
  static constexpr int table[] = {1, 2, 3};
  constexpr pair_t pair{10, 20};
  show("first table", [=] __device__ { constexpr int last = table[2]; return last + pair.second + i; });
}
void second_table(int i) {
  static constexpr int table[] = {4, 5, 6};
  constexpr pair_t pair{30, 40};
  show("second table", [=] __device__ { constexpr int last = table[2]; return last + pair.second + i; });
}

void types(double* data) {
  using Real = std::remove_pointer<decltype(data)>::type;
  auto copy = data;
  typedef decltype(*copy + 1) Sum;
  short samples[6] = {};
  const int count = sizeof samples / sizeof samples[0];
  struct Local {
    Real value;
  };
  show("types", [] __device__ { return sizeof(Real) + 10 * sizeof(Sum) + 100 * count + 1000 * sizeof(Local); });
  int shadowed = 5;
  int& reference = shadowed;
  show("through a reference", [=] __device__() mutable { return ++reference + shadowed; });
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  std::vector<int> unrelated(2);
  for (int row : {0, 1})
    if (int column = row + 1) show("array", [=] __device__ { int unrelated = grid[row][column]; return unrelated; });
  int calls = 0;
  show("init-captures", [=, next = ++calls, wide(2.5)] __device__ { return next + shadowed + 100 * sizeof(wide); });
  printf("evaluated %d time\n", calls);
}

__device__ long bare = 1, pointer = 1, temporary = 1;
void declarations_that_look_like_calls() {
  money_t (bare) = 20;
  pair_t (*pointer) = nullptr;
  money_t&& temporary(300);
  show("parenthesized", [=] __device__ { return bare + (long)pointer + temporary; });
}

template <class T, int N> struct Fixed { T items[N]; };
template <class T> struct Base {
  typedef T Item;
  static constexpr int bias = 50;
};

template <class T, int> struct Outer {
  template <class U> struct Inner : Base<U> {
    typedef T Wide;
    using typename Base<U>::Item;
    static constexpr int bytes = sizeof(T) + sizeof(U);
    template <template <class, int> class Array, int... Sizes> static void inside() {
      using Buffer = Array<Item, (Sizes + ...)>;
      show("inside", [] __device__ { return sizeof(Buffer) + 100 * bytes + 10000 * sizeof(Wide); });
    }
    template <bool Flag> void outside(int x);
  };
};
template <class A, int B> template <class C> template <bool Flag> void Outer<A, B>::Inner<C>::outside(int x) {
  show("outside", [=] __device__ { return Flag ? x + B + bytes + Base<C>::bias + sizeof(Item) : 0; });
}
template <class T> struct Outer<T*, 0> {
  typedef T Target;
  friend void visit(Outer) { printf("friend\n"); }
  void partial() { show("partial specialization", [] __device__ { return sizeof(Target); }); }
};

struct Counter {
  int step = 3;
  __host__ __device__ int twice() const { return 2 * step; }
};
struct Model : Counter {
  int state = 10;
  void implicit_this(int x) { show("implicit this", [=] __device__ { return state += twice() + x; }); }
  void explicit_this() const;
  void on_both_sides();
  static void overloaded(int x);
  void overloaded(float x);
};
void Model::overloaded(float x) { show("non-static overload", [=] __device__ { return step + x; }); }
void Model::explicit_this() const { show("explicit this", [this] __device__ { return this->state + step; }); }
void Model::overloaded(int x) { show("static member", [=] __device__ { return x; }); }
void Model::on_both_sides() {
  auto pointer = [=] __host__ __device__ { return state + twice(); };
  auto copy = [=, *this] __host__ __device__ { return state + twice(); };
  state = 1000;
  printf("on the host: %d %d\n", pointer(), copy());
  show("pointer", pointer);
  show("copy", copy);
}

#define SHOW(what, ...) show(what, __VA_ARGS__)

void pairing(int x) {
#ifdef __CUDA_ARCH__
  show("own version", [=] __device__ { return x + 800; });
#else
  show("own version", [=] __device__ { return x; });
#endif
  SHOW("first in a macro",
       [] __device__ { return 1; });
  SHOW("second in a macro",

       [] __device__ { return 2; });
}

int main(int count, char**) {
  using_names();
  constants(count + 1);
  first_table(count);
  second_table(count);
  types(nullptr);
  declarations_that_look_like_calls();
  Outer<double, 1>::Inner<short>::inside<Fixed, 1, 2>();
  Outer<char, 2>::Inner<int>().outside<true>(1000);
  Outer<long*, 0>().partial();
  Model* model;
  cudaMallocManaged(&model, sizeof(Model));
  *model = Model();
  model->implicit_this(1);
  model->explicit_this();
  model->on_both_sides();
  Model::overloaded(6);
  model->overloaded(6.0f);
  pairing(count);
}
