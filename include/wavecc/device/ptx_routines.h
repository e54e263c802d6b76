// provides: __wavecc_ptx_add_half __wavecc_ptx_add_halves __wavecc_ptx_assertfail __wavecc_ptx_exchange_half_word
// provides: __wavecc_ptx_free __wavecc_ptx_malloc __wavecc_ptx_vprintf
// What PTX's larger instructions and its system calls are made of. src/ptx calls these by name, and passes every
// scalar as a word or two.

// Replaces the half-word at `address` by what `change` makes of it, and gives the old one.
template <class Change>
__device__ unsigned __wavecc_update_half_word(char* address, Change change) {
  const unsigned offset = (unsigned long)address & 2, shift = 8 * offset;
  unsigned *word = (unsigned*)(address - offset), seen = *(volatile unsigned*)word, assumed, old;
  do {
    assumed = seen, old = seen >> shift & 0xffff;
    seen = atomicCAS(word, assumed, assumed ^ ((old ^ change(old)) & 0xffff) << shift);
  } while (seen != assumed);
  return old;
}

__device__ unsigned __wavecc_sum_of_halves(unsigned, unsigned) __WAVECC_OP("v_pk_add_f16");

__device__ inline unsigned __wavecc_ptx_exchange_half_word(char* address, unsigned expected, unsigned value) {
  return __wavecc_update_half_word(address, [=](unsigned old) { return old == expected ? value : old; });
}
__device__ inline unsigned __wavecc_ptx_add_half(char* address, unsigned value) {
  return __wavecc_update_half_word(address, [=](unsigned old) { return __wavecc_sum_of_halves(old, value); });
}
__device__ inline unsigned __wavecc_ptx_add_halves(unsigned* address, unsigned value) {
  unsigned seen = *(volatile unsigned*)address, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(address, assumed, __wavecc_sum_of_halves(assumed, value));
  } while (seen != assumed);
  return seen;
}

// The arguments lie end to end, each aligned to its size, so only the format can tell where they are.
__device__ __noinline__ inline int __wavecc_ptx_vprintf(unsigned long format, unsigned long arguments) {
  constexpr int kMaxArguments = 32;
  unsigned long long words[kMaxArguments];
  int count = 0;
  bool is_in_conversion = false, is_long = false;
  for (const char* next = (const char*)format; next != nullptr && *next != 0 && count < kMaxArguments; ++next) {
    const char letter = *next, small = letter | ('a' - 'A');
    if (letter == '%') {
      is_in_conversion = !is_in_conversion, is_long = false;
    } else if (is_in_conversion && __wavecc_message::is_length(letter)) {
      is_long = letter != 'h';
    } else if (is_in_conversion && arguments != 0 && (letter == '*' || letter >= 'A')) {
      is_long |= letter == 's' || letter == 'p' || letter == 'n' || small == 'a' || (small >= 'e' && small <= 'g');
      if (is_long) arguments = (arguments + 7) & ~7ul;
      words[count++] = is_long ? *(const long long*)arguments : *(const int*)arguments;
      arguments += is_long ? 8 : 4;
      is_in_conversion = letter == '*';
    }
  }
  return __wavecc_print(__wavecc_standard_output, (const char*)format, words, count);
}

__device__ inline unsigned long __wavecc_ptx_malloc(unsigned long bytes) { return (unsigned long)malloc(bytes); }
__device__ inline void __wavecc_ptx_free(unsigned long address) { free((void*)address); }
__device__ inline void __wavecc_ptx_assertfail(unsigned long condition, unsigned long file, unsigned line,
                                               unsigned long function, unsigned long) {
  __assert_fail((const char*)condition, (const char*)file, line, (const char*)function);
}
