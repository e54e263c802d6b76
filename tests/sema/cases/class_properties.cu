// What each kind of member makes of a class's traits and size, and of those of the classes that are built from it.
#include <type_traits>

#include "../../lower/cases/agree.cuh"

template <class T, template <class> class... Traits> BOTH void log_each(Log& log) { (log(Traits<T>::value), ...); }

template <class T> BOTH void describe(Log& log) {
  using namespace std;
  log(sizeof(T));
  log_each<T, has_unique_object_representations,
           is_aggregate, is_trivial, is_trivially_copyable, is_standard_layout, is_pod, is_literal_type,
           is_default_constructible, is_trivially_default_constructible, is_nothrow_default_constructible,
           is_copy_constructible, is_trivially_copy_constructible, is_nothrow_copy_constructible,
           is_move_constructible, is_trivially_move_constructible, is_nothrow_move_constructible,
           is_copy_assignable, is_trivially_copy_assignable, is_move_assignable, is_trivially_move_assignable,
           is_nothrow_move_assignable, is_destructible, is_trivially_destructible, is_nothrow_destructible>(log);
}

template <class T> struct Derived : T { char in_tail_padding; };
template <class T> struct Holder { T member; };
template <class T> union Variant { T member; };

#define WITH_MEMBERS(name, ...)                                                                       \
  namespace name##_class { struct S { __VA_ARGS__ int wide; char narrow; }; }                         \
  CASE(name) {                                                                                        \
    using name##_class::S;                                                                            \
    describe<S>(log), describe<Derived<S>>(log), describe<Holder<S>>(log), describe<Variant<S>>(log); \
  }

WITH_MEMBERS(provided_default, S();)
WITH_MEMBERS(defaulted_default, S() = default;)
WITH_MEMBERS(deleted_default, S() = delete;)
WITH_MEMBERS(explicit_default, explicit S() = default;)
WITH_MEMBERS(defaulted_copy, S(const S&) = default;)
WITH_MEMBERS(mutable_copy, S(S&) = default;)
WITH_MEMBERS(deleted_copy, S(const S&) = delete;)
WITH_MEMBERS(defaulted_move, S(S&&) = default;)
WITH_MEMBERS(provided_move, S(S&&) noexcept;)
WITH_MEMBERS(provided_copy, S(const S&);)
WITH_MEMBERS(defaulted_copy_assignment, S& operator=(const S&) = default;)
WITH_MEMBERS(deleted_copy_assignment, S& operator=(const S&) = delete;)
WITH_MEMBERS(defaulted_move_assignment, S& operator=(S&&) = default;)
WITH_MEMBERS(provided_move_assignment, S& operator=(S&&);)
WITH_MEMBERS(provided_copy_assignment, S& operator=(const S&);)
WITH_MEMBERS(assignment_by_value, S& operator=(S);)
WITH_MEMBERS(provided_destructor, ~S();)
WITH_MEMBERS(defaulted_destructor, ~S() = default;)
WITH_MEMBERS(deleted_destructor, ~S() = delete;)
WITH_MEMBERS(virtual_destructor, virtual ~S() = default;)
WITH_MEMBERS(virtual_function, virtual void f();)
WITH_MEMBERS(private_default, private: S(); public:)
WITH_MEMBERS(protected_destructor, protected: ~S() = default; public:)
WITH_MEMBERS(private_copy, private: S(const S&) = default; public:)
WITH_MEMBERS(private_assignment, private: S& operator=(const S&) = default; public:)
WITH_MEMBERS(member_initializer, int z = 1;)
WITH_MEMBERS(const_member, const int k;)
WITH_MEMBERS(reference_member, int& r;)
WITH_MEMBERS(mutable_member, mutable int m;)
WITH_MEMBERS(volatile_member, volatile int v;)
WITH_MEMBERS(private_member, private: int p; public:)
WITH_MEMBERS(constructor_template, template<class T> S(T&&);)
WITH_MEMBERS(assignment_template, template<class T> S& operator=(T&&);)
WITH_MEMBERS(default_argument, S(int = 0);)
WITH_MEMBERS(constexpr_default, constexpr S() : wide(), narrow() {})
WITH_MEMBERS(no_storage, static int s; using T = int;)
WITH_MEMBERS(empty_bit_field, int:0;)
WITH_MEMBERS(anonymous_union, union{int u; float w;};)
WITH_MEMBERS(throwing_default, S() noexcept(false) = default;)
WITH_MEMBERS(throwing_destructor, ~S() noexcept(false);)
WITH_MEMBERS(two_constructors, S(int); S() = default;)
