// Host code that g++ refuses and nvcc takes, and the macros of NVIDIA's own headers.
#include <cstdio>

struct Colour { int red; };
struct Size { int bytes; };
template <class T> struct Scan { static constexpr int size = sizeof(T); };

template <class T> struct Shape {
  Colour Colour;
  int set(Size size) { return Size = size.bytes; }
  int Size;
  using Scan = Scan<T>;
};

template <class T> struct Pool {
  typedef T Slot;
  struct Page {
    typedef long Index;
    Index first();
  };
  template <class U> struct Pair { T left; U right; };
  static Slot spare;
  Pair<char> pair();
  const Slot& get();
};
template <class T> Pool<T>::Slot Pool<T>::spare = 3;
template <class T> Pool<T>::Page::Index Pool<T>::Page::first() { return 4; }
template <class T> Pool<T>::Pair<char> Pool<T>::pair() { return {5, 6}; }
template <class T> inline const Pool<T>::Slot& Pool<T>::get() { return spare; }

__device__ __align__(16) alignas(64) char aligned[3];
__location__(constant) int offset = 8;
__inline_hint__ __nv_pure__ __location__(device) int add(int x) { return x + offset; }
__global__ void __maxnreg__(64) kernel(int x) { printf("%d %d\n", add(x), (int)((size_t)aligned % 64)); }

int main() {
  Shape<double> shape{{1}};
  printf("%d %d %d\n", shape.Colour.red, shape.set({2}), Shape<double>::Scan::size);
  Pool<int> pool;
  printf("%d %ld %d\n", pool.get(), Pool<int>::Page().first(), pool.pair().right);
  kernel<<<1, 1>>>(1);
  return cudaDeviceSynchronize();
}
