// What wavecc has the host compiler preprocess, to learn its answers to the questions that an #if may ask. The output
// has a line `question "NAME"` for each kind that only some compilers know, and `answer "QUESTION" VALUE` for each
// asked.
// clang-format off
#define ASK(question) answer #question question

#ifdef __WAVECC_QUESTION
__WAVECC_QUESTION
#else

#ifdef __building_module
question "__building_module"
#endif
#ifdef __has_c_attribute
question "__has_c_attribute"
#endif
#ifdef __has_constexpr_builtin
question "__has_constexpr_builtin"
#endif
#ifdef __has_declspec_attribute
question "__has_declspec_attribute"
#endif
#ifdef __has_extension
question "__has_extension"
#endif
#ifdef __has_feature
question "__has_feature"
#endif
#ifdef __has_warning
question "__has_warning"
#endif
#ifdef __is_identifier
question "__is_identifier"
#endif

// Those that glibc and libstdc++ ask. Any other costs one more run of the host compiler.
ASK(__has_attribute(__alloc_align__))
ASK(__has_attribute(__always_inline__))
ASK(__has_attribute(__artificial__))
ASK(__has_attribute(__assume__))
ASK(__has_attribute(__const__))
ASK(__has_attribute(__deprecated__))
ASK(__has_attribute(__format__))
ASK(__has_attribute(__format_arg__))
ASK(__has_attribute(__indirect_return__))
ASK(__has_attribute(__init_priority__))
ASK(__has_attribute(__malloc__))
ASK(__has_attribute(__nonnull__))
ASK(__has_attribute(__noreturn__))
ASK(__has_attribute(__nothrow__))
ASK(__has_attribute(__pure__))
ASK(__has_attribute(__returns_nonnull__))
ASK(__has_attribute(__unused__))
ASK(__has_attribute(__used__))
ASK(__has_attribute(__warn_unused_result__))
ASK(__has_builtin(__add_lvalue_reference))
ASK(__has_builtin(__add_pointer))
ASK(__has_builtin(__add_rvalue_reference))
ASK(__has_builtin(__array_rank))
ASK(__has_builtin(__builtin_bit_cast))
ASK(__has_builtin(__builtin_bswap128))
ASK(__has_builtin(__builtin_clear_padding))
ASK(__has_builtin(__builtin_clzg))
ASK(__has_builtin(__builtin_ctzg))
ASK(__has_builtin(__builtin_dynamic_object_size))
ASK(__has_builtin(__builtin_expect))
ASK(__has_builtin(__builtin_fclose))
ASK(__has_builtin(__builtin_is_constant_evaluated))
ASK(__has_builtin(__builtin_is_corresponding_member))
ASK(__has_builtin(__builtin_is_pointer_interconvertible_with_class))
ASK(__has_builtin(__builtin_launder))
ASK(__has_builtin(__builtin_nansq))
ASK(__has_builtin(__builtin_operator_new))
ASK(__has_builtin(__builtin_popcountg))
ASK(__has_builtin(__builtin_source_location))
ASK(__has_builtin(__builtin_sprintf))
ASK(__has_builtin(__builtin_toupper))
ASK(__has_builtin(__decay))
ASK(__has_builtin(__has_unique_object_representations))
ASK(__has_builtin(__is_aggregate))
ASK(__has_builtin(__is_array))
ASK(__has_builtin(__is_bounded_array))
ASK(__has_builtin(__is_const))
ASK(__has_builtin(__is_convertible))
ASK(__has_builtin(__is_function))
ASK(__has_builtin(__is_invocable))
ASK(__has_builtin(__is_layout_compatible))
ASK(__has_builtin(__is_member_function_pointer))
ASK(__has_builtin(__is_member_object_pointer))
ASK(__has_builtin(__is_member_pointer))
ASK(__has_builtin(__is_nothrow_convertible))
ASK(__has_builtin(__is_nothrow_invocable))
ASK(__has_builtin(__is_object))
ASK(__has_builtin(__is_pointer))
ASK(__has_builtin(__is_pointer_interconvertible_base_of))
ASK(__has_builtin(__is_reference))
ASK(__has_builtin(__is_same))
ASK(__has_builtin(__is_trivially_assignable))
ASK(__has_builtin(__is_trivially_constructible))
ASK(__has_builtin(__is_unbounded_array))
ASK(__has_builtin(__is_volatile))
ASK(__has_builtin(__make_integer_seq))
ASK(__has_builtin(__reference_constructs_from_temporary))
ASK(__has_builtin(__reference_converts_from_temporary))
ASK(__has_builtin(__remove_all_extents))
ASK(__has_builtin(__remove_cv))
ASK(__has_builtin(__remove_cvref))
ASK(__has_builtin(__remove_extent))
ASK(__has_builtin(__remove_pointer))
ASK(__has_builtin(__remove_reference))
ASK(__has_builtin(__type_pack_element))
ASK(__has_cpp_attribute(__no_unique_address__))

#endif
#undef ASK
