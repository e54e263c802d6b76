// provides: aligned_storage aligned_storage_t make_signed make_signed_t make_unsigned make_unsigned_t underlying_type
// provides: underlying_type_t
// The traits that choose a type by its size.
namespace std {
// clang-format off
template <size_t Size> struct __integers;
#define __WAVECC_INTEGERS(T) \
  template <> struct __integers<sizeof(T)> { using with_sign = signed T; using without_sign = unsigned T; };
__WAVECC_INTEGERS(char)
__WAVECC_INTEGERS(short)
__WAVECC_INTEGERS(int)
__WAVECC_INTEGERS(long)
__WAVECC_INTEGERS(__int128)
// clang-format on

template <class T>
struct make_signed {
  using type = conditional_t<__is_one_of<T, long long, unsigned long long>, long long,
                             typename __integers<sizeof(T)>::with_sign>;
};
template <class T>
struct make_signed<const T> {
  using type = const typename make_signed<T>::type;
};
template <class T>
struct make_signed<volatile T> {
  using type = volatile typename make_signed<T>::type;
};
template <class T>
struct make_signed<const volatile T> {
  using type = const volatile typename make_signed<T>::type;
};
template <class T>
using make_signed_t = typename make_signed<T>::type;
template <class T>
struct make_unsigned {
  using type = conditional_t<__is_one_of<T, long long, unsigned long long>, unsigned long long,
                             typename __integers<sizeof(T)>::without_sign>;
};
template <class T>
struct make_unsigned<const T> {
  using type = const typename make_unsigned<T>::type;
};
template <class T>
struct make_unsigned<volatile T> {
  using type = volatile typename make_unsigned<T>::type;
};
template <class T>
struct make_unsigned<const volatile T> {
  using type = const volatile typename make_unsigned<T>::type;
};
template <class T>
using make_unsigned_t = typename make_unsigned<T>::type;

template <class T, bool = __is_enum(T)>
struct __underlying {};
template <class T>
struct __underlying<T, true> {
  using type = __underlying_type(T);
};
template <class T>
struct underlying_type : __underlying<T> {};
template <class T>
using underlying_type_t = typename underlying_type<T>::type;

template <size_t Size, size_t Alignment = 16>
struct aligned_storage {
  struct alignas(Alignment) type {
    unsigned char __bytes[Size];
  };
};
template <size_t Size, size_t Alignment = 16>
using aligned_storage_t = typename aligned_storage<Size, Alignment>::type;
}  // namespace std
