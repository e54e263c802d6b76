// provides: __builtin_char_memchr __builtin_memchr __builtin_memcmp __builtin_memmove __builtin_strcmp __builtin_strlen
// The __builtin_ spellings of <string.h>'s functions, which libstdc++'s algorithms and string views call.
__device__ inline void* __builtin_memmove(void* to, const void* from, unsigned long bytes) {
  char* target = (char*)to;
  const char* source = (const char*)from;
  const bool runs_forward = (unsigned long)target - (unsigned long)source >= bytes;
  for (unsigned long step = 0; step < bytes; ++step) {
    const unsigned long at = runs_forward ? step : bytes - 1 - step;
    target[at] = source[at];
  }
  return to;
}

// The forms for char are constant expressions, in which a void* cannot be read through.
constexpr int __builtin_memcmp(const char* a, const char* b, unsigned long bytes) {
  for (unsigned long at = 0; at < bytes; ++at) {
    if (a[at] != b[at]) return (unsigned char)a[at] - (unsigned char)b[at];
  }
  return 0;
}
__device__ inline int __builtin_memcmp(const void* a, const void* b, unsigned long bytes) {
  return __builtin_memcmp((const char*)a, (const char*)b, bytes);
}

constexpr char* __builtin_char_memchr(const char* text, int byte, unsigned long bytes) {
  for (unsigned long at = 0; at < bytes; ++at) {
    if (text[at] == (char)byte) return const_cast<char*>(text + at);
  }
  return nullptr;
}
constexpr void* __builtin_memchr(const void* memory, int byte, unsigned long bytes) {
  return __builtin_char_memchr((const char*)memory, byte, bytes);
}

constexpr unsigned long __builtin_strlen(const char* text) {
  unsigned long length = 0;
  while (text[length] != 0) ++length;
  return length;
}

constexpr int __builtin_strcmp(const char* a, const char* b) {
  while (*a != 0 && *a == *b) ++a, ++b;
  return (unsigned char)*a - (unsigned char)*b;
}
