// The comparisons that follow from a class's == and <.
#define __WAVECC_DERIVED_COMPARISONS(Class)                                                            \
  friend constexpr bool operator!=(const Class& left, const Class& right) { return !(left == right); } \
  friend constexpr bool operator>(const Class& left, const Class& right) { return right < left; }      \
  friend constexpr bool operator<=(const Class& left, const Class& right) { return !(right < left); }  \
  friend constexpr bool operator>=(const Class& left, const Class& right) { return !(left < right); }
