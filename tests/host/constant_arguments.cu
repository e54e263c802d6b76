// Floating and class-type template arguments, which the device pass reads from the host's symbols. It checks itself.
#include <array>
#include <string>
#include <type_traits>
#include <vector>

__managed__ double result;
int failures = 0;

void expect(double wanted, int line = __builtin_LINE()) {
  if (cudaDeviceSynchronize() == cudaSuccess && result == wanted) return;
  printf("line %d: %g in place of %g\n", line, result, wanted);
  ++failures;
}

template <auto kValue>
__global__ void scalar() {
  result = kValue;
}

struct Tag {};
struct Origin {
  int x;
};
struct Shape : Tag, Origin {
  short sizes[3];
  Tag tag;
  const float scale;
  const int* pointer;
};
constexpr Shape kFull{{}, {1}, {2, 0, 3}, {}, 0.5f, nullptr}, kSparse{{}, {0}, {0, 4}, {}, 0, nullptr};

template <Shape kShape>
__global__ void object() {
  result = kShape.x + 10 * kShape.sizes[0] + 100 * kShape.sizes[1] + 1000 * kShape.sizes[2] + kShape.scale +
           (kShape.pointer != nullptr);
}

template <size_t kLength>
struct Text {
  constexpr Text(const char (&text)[kLength]) {
    for (size_t index = 0; index < kLength; ++index) letters[index] = text[index];
  }
  char letters[kLength] = {};
};
template <Text kText>
__global__ void letter(int index) {
  result = kText.letters[index];
}

template <class F>
__global__ void run(F f) {
  result = f();
}
template <Origin kOrigin, class Container>
void in_lambda(const Container& host_only) {
  using Element = typename Container::value_type;
  const std::array<Element, 2> copy{host_only[0], host_only[1]};
  run<<<1, 1>>>([=] __device__ { return kOrigin.x + sizeof(Element) + std::get<1>(copy); });
}

int main() {
  scalar<2.0f><<<1, 1>>>();
  expect(2);
  scalar<-0.1><<<1, 1>>>();
  expect(-0.1);
  object<kFull><<<1, 1>>>();
  expect(3021.5);
  object<kSparse><<<1, 1>>>();
  expect(400);
  object<Shape{}><<<1, 1>>>();
  expect(0);
  letter<"abc"><<<1, 1>>>(2);
  expect('c');
  in_lambda<Origin{100}>(std::vector<short>{1, 20});
  expect(122);
  in_lambda<Origin{}>(std::string("ab"));
  expect(1 + 'b');
  return failures;
}
