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
// The terms of a result may fit a long only once it has been reduced.
constexpr long __reduced(__int128 term, __int128 other) { return term / std::gcd(term, other); }
template <class A, class B>
using ratio_add =
    ratio<std::__reduced(__int128(A::num) * B::den + __int128(B::num) * A::den, __int128(A::den) * B::den),
          std::__reduced(__int128(A::den) * B::den, __int128(A::num) * B::den + __int128(B::num) * A::den)>;
template <class A, class B>
using ratio_subtract = ratio_add<A, ratio<-B::num, B::den>>;
template <class A, class B>
using ratio_multiply = ratio<std::__reduced(__int128(A::num) * B::num, __int128(A::den) * B::den),
                             std::__reduced(__int128(A::den) * B::den, __int128(A::num) * B::num)>;
template <class A, class B>
using ratio_divide = ratio_multiply<A, ratio<B::den, B::num>>;
template <class A, class B>
struct ratio_equal : bool_constant<A::num == B::num && A::den == B::den> {};
template <class A, class B>
struct ratio_less : bool_constant<(__int128(A::num) * B::den < __int128(B::num) * A::den)> {};

using nano = ratio<1, 1000000000>;
using micro = ratio<1, 1000000>;
using milli = ratio<1, 1000>;
using kilo = ratio<1000>;
using mega = ratio<1000000>;
using giga = ratio<1000000000>;
}  // namespace std
