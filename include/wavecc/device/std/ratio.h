// provides: giga kilo mega micro milli nano ratio ratio_add ratio_divide ratio_equal ratio_less ratio_multiply
// provides: ratio_subtract
// std::ratio.
namespace std {
template <long Numerator, long Denominator = 1>
struct ratio {
  static constexpr long num = (Denominator < 0 ? -Numerator : Numerator) / std::gcd(Numerator, Denominator);
  static constexpr long den = (Denominator < 0 ? -Denominator : Denominator) / std::gcd(Numerator, Denominator);
  using type = ratio<num, den>;
};
template <class A, class B>
using ratio_add = typename ratio<A::num * B::den + B::num * A::den, A::den * B::den>::type;
template <class A, class B>
using ratio_subtract = ratio_add<A, ratio<-B::num, B::den>>;
template <class A, class B>
using ratio_multiply = typename ratio<A::num * B::num, A::den * B::den>::type;
template <class A, class B>
using ratio_divide = ratio_multiply<A, ratio<B::den, B::num>>;
template <class A, class B>
struct ratio_equal : bool_constant<A::num == B::num && A::den == B::den> {};
template <class A, class B>
struct ratio_less : bool_constant<(ratio_subtract<A, B>::num < 0)> {};

using nano = ratio<1, 1000000000>;
using micro = ratio<1, 1000000>;
using milli = ratio<1, 1000>;
using kilo = ratio<1000>;
using mega = ratio<1000000>;
using giga = ratio<1000000000>;
}  // namespace std
