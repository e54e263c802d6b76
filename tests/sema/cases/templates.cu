// Deduction, partial ordering, packs, dependent names and specializations.
#include <array>
#include <initializer_list>
#include <type_traits>
#include <utility>

#include "../../lower/cases/agree.cuh"

template <class T> BOTH int order(T) { return 1; }
template <class T> BOTH int order(T*) { return 2; }
template <class T> BOTH int order(const T*) { return 3; }
template <class R, class... A> BOTH int order(R (*)(A...)) { return 40 + sizeof...(A); }
template <class T, class U> BOTH int order(T U::*) { return 5; }
template <template <class...> class C, class... A> BOTH int order(C<A...>) { return 60 + sizeof...(A); }
template <> BOTH int order<char>(char) { return 7; }
template <> BOTH int order(short*) { return 8; }
template <class T> BOTH int by_reference(T&) { return 1; }
template <class T> BOTH int by_reference(const T&) { return 2; }
template <class T> BOTH int by_reference(T&&) { return 3; }
template <class T, int N> BOTH int by_reference(T (&)[N]) { return N; }
template <class T> BOTH int variadic(T) { return 1; }
template <class T, class... R> BOTH int variadic(T, R...) { return 2; }
template <class... R> BOTH int variadic(R...) { return 3; }
template <class T, size_t N> BOTH int from_list(const T (&)[N]) { return N * sizeof(T); }
template <class T> BOTH int from_braces(std::initializer_list<T> list) { return list.size() * sizeof(T); }
template <class A, class B = A*, int N = sizeof(B)> BOTH int defaults(A, B = nullptr) { return N; }
template <class T> BOTH T declared_first(T, int = 2);
template <class U> BOTH U declared_first(U x, int n) { return x * n; }
template <class... T> struct Types {};
struct Plain { int field; };
BOTH int plain(int, char) { return 0; }

CASE(ordering) {
  const int fixed = 0;
  short narrow = 0;
  int array[6] = {};
  for (int each : {order(seed), order(&seed), order(&fixed), order(plain), order(&Plain::field), order(Types<int, int>()), order('c'), order(&narrow)}) log(each);
  for (int each : {by_reference(seed), by_reference(fixed), by_reference(1), by_reference(array)}) log(each);
  for (int each : {variadic(), variadic(1), variadic(1, 2), variadic<int, long>(1, 2, 3)}) log(each);
  log(from_list({1.0, 2.0, 3.0}) + from_braces({'a', 'b'}) + defaults(1) + defaults(1, 'c') + declared_first(seed) + declared_first<char>(300));
}

BOTH int helper() { return 1; }
template <class T> struct Base {
  using type = T;
  T stored = 5;
  BOTH int helper() const { return 2; }
  template <class U> BOTH U as() const { return U(stored); }
  template <int N> struct Nested { static constexpr int value = N * sizeof(T); };
};
template <class T> struct Derived : Base<T> {
  using typename Base<T>::type;
  using Base<T>::stored;
  struct Inner;
  static const int limit;
  static constexpr int inline_table[3] = {4, 5, 6};
  enum Mode { kA = sizeof(T), kB };
  BOTH Derived();
  BOTH type both() const { return helper() * 10 + this->helper() + stored + this->template as<int>() + Base<T>::template Nested<2>::value; }
  BOTH Mode mode(Mode) const;
  template <class U> BOTH static U convert(U);
  BOTH friend Derived operator+(Derived a, const Derived& b) { a.stored += b.stored; return a; }
  template <class U> BOTH friend int mixed(const Derived&, U) { return sizeof(T) + sizeof(U); }
};
template <class V> struct Derived<V>::Inner { V value = 3; };
template <class V> const int Derived<V>::limit = sizeof(V) * 2;
template <class V> BOTH Derived<V>::Derived() { stored = 6; }
template <class V> BOTH typename Derived<V>::Mode Derived<V>::mode(Mode m) const { return Mode(m + 1); }
template <class V> template <class W> BOTH W Derived<V>::convert(W w) { return w + sizeof(V); }
template <> template <> BOTH char Derived<char>::convert(char) { return 'x'; }
template <class T> BOTH int through_base(const Base<T>&) { return sizeof(T); }

CASE(members) {
  Derived<short> d;
  log(d.both() + (d + d).stored + mixed(d, 1.0) + through_base(d));
  log(Derived<long>::Inner().value + Derived<int>::limit + d.mode(d.kA) + Derived<int>::convert(1) + Derived<char>::convert('a'));
}

template <int N, class = void> struct Sign { static constexpr int value = 0; };
template <int N> struct Sign<N, std::enable_if_t<N < 0>> { static constexpr int value = -1; };
template <int N> struct Sign<N, typename std::enable_if<(N > 0)>::type> { static constexpr int value = 1; };
template <int N, std::enable_if_t<N < 3, int> = 0> BOTH int small() { return 1; }
template <int N, std::enable_if_t<N >= 3, int> = 0> BOTH int small() { return 0; }
template <auto V> struct Constant { static constexpr auto value = V; };
template <class T, T... V> BOTH T sum(std::integer_sequence<T, V...>) { return (T() + ... + V); }
template <int (*F)(int, char)> BOTH int apply() { return F(1, 2) + 1; }
template <int F(int, char)> BOTH int apply_decayed() { return F(1, 2) + 2; }
template <int Plain::*M> BOTH int read(Plain p) { return p.*M; }
template <class F> struct Signature;
template <class R, class... A> struct Signature<R(A...)> { static constexpr int arity = sizeof...(A); };
template <class R, class C, class... A> struct Signature<R (C::*)(A...) const> : Signature<R(A...)> {};
template <size_t I, class List> struct At;
template <class H, class... T> struct At<0, Types<H, T...>> { using type = H; };
template <size_t I, class H, class... T> struct At<I, Types<H, T...>> : At<I - 1, Types<T...>> {};
template <class, template <class...> class, class...> struct Detect : std::false_type {};
template <template <class...> class Op, class... A> struct Detect<std::void_t<Op<A...>>, Op, A...> : std::true_type {};
template <class T> using Field = decltype(std::declval<T>().field);
template <bool... B> using All = std::is_same<std::integer_sequence<bool, true, B...>, std::integer_sequence<bool, B..., true>>;
template <class... T, class = std::enable_if_t<All<std::is_integral<T>::value...>::value>> BOTH int integers(T...) { return 1; }
BOTH int integers(...) { return 0; }
template <class T> struct Outer {
  template <class U, bool = (sizeof(U) > sizeof(T))> struct Pick { using type = T; };
  template <class U> struct Pick<U, true> { using type = U; };
  template <class U> static constexpr int size = sizeof(typename Pick<U>::type);
};

CASE(metaprograms) {
  log(Sign<-4>::value * 100 + Sign<0>::value * 10 + Sign<(8 >> 1)>::value + small<2>() * 1000 + small<3>());
  log(sizeof(Constant<'a'>::value) + Constant<5L>::value + sum(std::make_integer_sequence<int, 5>()) + sum(std::index_sequence<>()));
  log(apply<plain>() + apply<&plain>() + apply_decayed<plain>() + read<&Plain::field>({seed}));
  auto lambda = [](int, int, int) {};
  log(Signature<decltype(plain)>::arity + Signature<decltype(&decltype(lambda)::operator())>::arity);
  log(sizeof(At<2, Types<char, int, short, long>>::type) + Detect<void, Field, Plain>::value * 10 + Detect<void, Field, int>::value * 100);
  log(integers(1, 'a') * 10 + integers() + Outer<short>::size<char> * 100 + Outer<short>::size<long> * 1000);
}

template <class... F> struct Overloaded : F... { using F::operator()...; };
template <class... F> BOTH Overloaded(F...) -> Overloaded<F...>;
template <class F, class... A> BOTH decltype(auto) invoke(F&& f, A&&... a) { return static_cast<F&&>(f)(static_cast<A&&>(a)...); }
template <class... T> BOTH void each(Log& log, T... values) {
  (log(values), ...);
  ([&] { log(values * sizeof(T)); }(), ...);
  [&] { (log(values + 1), ...); }();
  [values..., &log] { log((0 + ... + values)); }();
  int expanded[] = {0, int(values < 2)...};
  log(sizeof expanded + (1024 >> ... >> sizeof(T)));
  std::array<long, sizeof...(T)> array{{static_cast<long>(values)...}};
  log(array.size());
}
template <class T> struct Box {
  using value_type = T;
  T value;
  BOTH Box(const value_type& v, T) : value(v) {}
  template <class U> BOTH Box(T* p, U*) : value(*p) {}
};

CASE(packs) {
  each(log);
  each(log, 1, char(seed), short(3));
  Overloaded visitor{[](int) { return 1; }, [](double) { return 2; }, [seed](auto) { return seed; }};
  log(invoke(visitor, 1) + invoke(visitor, 1.0) * 10 + invoke(visitor, 'c') * 100);
  invoke([](int& x) -> int& { return x; }, seed) += 1;
  log(seed + sizeof(Box('b', 'c')) + Box(&seed, &log).value);
}

template <int N> struct Int {
  BOTH constexpr operator int() const { return N; }
};
template <int A, int B> BOTH constexpr Int<A + B> operator+(Int<A>, Int<B>) { return {}; }
template <int N> BOTH constexpr int factorial() {
  if constexpr (N <= 1) return 1;
  else return N * factorial<N - 1>();
}
template <int I, int N, class F> BOTH void repeat(F f) {
  if constexpr (I < N) {
    f(Int<I>());
    repeat<I + 1, N>(f);
  }
}

CASE(constants) {
  constexpr int bound = 3;
  const int other = 4;
  repeat<0, bound>([&](auto i) {
    char buffer[i + Int<1>()];
    constexpr int squared = i * i;
    repeat<0, i>([=, &log](auto j) { log(factorial<j + other>() + squared + sizeof buffer + Int<bound>()); });
  });
}

// The one header of a definition outside its class may be the class's or the member's.
template <class T>
struct Outside {
  BOTH int pick(T) const;
  template <class U>
  BOTH int pick(U, U) const;
};
struct AlsoOutside {
  template <class T>
  BOTH int pick(T) const;
};
template <class T>
BOTH int Outside<T>::pick(T) const { return 1; }
template <class T>
template <class U>
BOTH int Outside<T>::pick(U, U) const { return 2; }
template <class T>
BOTH int AlsoOutside::pick(T) const { return 3; }

CASE(whose_template_header) { log(Outside<int>().pick(seed) + 10 * Outside<int>().pick(1, 2) + 100 * AlsoOutside().pick(1)); }
