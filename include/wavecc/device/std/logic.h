// provides: conjunction conjunction_v disjunction disjunction_v negation negation_v
// The logical operators of <type_traits>.
namespace std {
template <class...>
struct conjunction : true_type {};
template <class Last>
struct conjunction<Last> : Last {};
template <class First, class Next, class... Rest>
struct conjunction<First, Next, Rest...> : conditional_t<bool(First::value), conjunction<Next, Rest...>, First> {};
template <class...>
struct disjunction : false_type {};
template <class Last>
struct disjunction<Last> : Last {};
template <class First, class Next, class... Rest>
struct disjunction<First, Next, Rest...> : conditional_t<bool(First::value), First, disjunction<Next, Rest...>> {};
template <class Trait>
struct negation : bool_constant<!bool(Trait::value)> {};
template <class... Traits>
inline constexpr bool conjunction_v = conjunction<Traits...>::value;
template <class... Traits>
inline constexpr bool disjunction_v = disjunction<Traits...>::value;
template <class Trait>
inline constexpr bool negation_v = negation<Trait>::value;
}  // namespace std
