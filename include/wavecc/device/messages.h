// provides: __assert_fail __wavecc_message __wavecc_print printf
// printf and assert, which leave records in a ring that the host formats. device_abi.h describes it.
__device__ unsigned long long __wavecc_system_load(const unsigned long long* address) __WAVECC_OP("atomic_load", 2);

// Null under a runtime that is too old to have them.
__device__ inline volatile __wavecc_services_alerts* __wavecc_alerts() {
  return __wavecc_services != nullptr && __wavecc_services->version >= 2 ? __wavecc_services->alerts : nullptr;
}

// Lays a record out, once without a ring to measure it and once more to store it.
struct __wavecc_message {
  volatile unsigned long long* ring;
  unsigned long long ring_mask, position;

  __device__ void put_word(unsigned long long word) {
    if (ring != nullptr) ring[position & ring_mask] = word;
    ++position;
  }

  // A string with a precision need not be terminated, so no more than `limit` bytes of it are read.
  __device__ void put_string(const char* text, unsigned limit) {
    if (text == nullptr) text = "(null)";
    unsigned long long word = 0;
    for (unsigned index = 0; index < limit && text[index] != 0; ++index) {
      word |= (unsigned long long)(unsigned char)text[index] << index % 8 * 8;
      if (index % 8 == 7) put_word(word), word = 0;
    }
    put_word(word);
  }

  // Gives the number of arguments that the format takes. Those that are missing count as zero.
  __device__ int put(const char* format, const unsigned long long* arguments, int count) {
    put_string(format, ~0u);
    int taken = 0;
    bool is_in_conversion = false, has_precision = false;
    unsigned precision = 0;
    for (; *format != 0; ++format) {
      const char letter = *format;
      if (letter == '%') {
        is_in_conversion = !is_in_conversion, has_precision = false;
      } else if (!is_in_conversion) {
        continue;
      } else if (letter == '.') {
        has_precision = true, precision = 0;
      } else if (letter >= '0' && letter <= '9') {
        precision = 10 * precision + (letter - '0');
      } else if (letter == '*' || (letter >= 'A' && !is_length(letter))) {
        const unsigned long long argument = taken < count ? arguments[taken] : 0;
        ++taken;
        if (letter == 's') {
          put_string((const char*)argument, has_precision ? precision : ~0u);
        } else {
          put_word(argument);
        }
        precision = (unsigned)argument, is_in_conversion = letter == '*';
      }
    }
    return taken;
  }

  __device__ static bool is_length(char letter) {
    return letter == 'h' || letter == 'l' || letter == 'L' || letter == 'j' || letter == 'z' || letter == 't';
  }
};

// Finds room for a record, or counts it as dropped.
__device__ inline bool __wavecc_reserve_message(unsigned long long words, unsigned long long& start) {
  __wavecc_services_block* services = __wavecc_services;
  start = __wavecc_atomic_load(&services->message_reserved);
  while ((long long)(start + words - __wavecc_system_load(&services->message_consumed)) <=
         (long long)services->message_capacity) {
    const unsigned long long assumed = start;
    start = atomicCAS(&services->message_reserved, assumed, assumed + words);
    if (start == assumed) return true;
  }
  atomicAdd(&services->messages_dropped, 1ull);
  if (auto* alerts = __wavecc_alerts()) alerts->messages_dropped = 1;
  return false;
}

// Gives what `lay_out` does with a __wavecc_message.
template <class LayOut>
__device__ int __wavecc_send_message(unsigned kind, LayOut lay_out) {
  __wavecc_keep_step();
  if (__wavecc_services == nullptr) return -2;
  __wavecc_message message = {nullptr, __wavecc_services->message_capacity - 1, 1};
  unsigned long long start = 0;
  int taken;
#pragma unroll 1
  while (taken = lay_out(message), message.ring == nullptr) {
    if (!__wavecc_reserve_message(message.position, start)) return taken;
    message.ring = __wavecc_services->messages, message.position = start + 1;
  }
  __threadfence_system();
  message.ring[start & message.ring_mask] = (message.position - start) | (unsigned long long)kind << 32;
  return taken;
}

__device__ __noinline__ inline int __wavecc_print(unsigned kind, const char* format,
                                                  const unsigned long long* arguments, int count) {
  if (format == nullptr) return -1;
  return __wavecc_send_message(kind, [=](__wavecc_message& message) { return message.put(format, arguments, count); });
}

__device__ inline unsigned long long __wavecc_message_word(double value) { return __double_as_longlong(value); }
__device__ inline unsigned long long __wavecc_message_word(float value) { return __double_as_longlong(value); }
template <class T>
__device__ unsigned long long __wavecc_message_word(T value) {
  if constexpr (__is_class(T)) {
    unsigned long long word = 0;
    memcpy(&word, &value, sizeof(T) < 8 ? sizeof(T) : 8);
    return word;
  } else {
    return (unsigned long long)value;
  }
}

template <class... Arguments>
__device__ int printf(const char* format, Arguments... arguments) {
  const unsigned long long words[] = {__wavecc_message_word(arguments)..., 0};
  return __wavecc_print(__wavecc_standard_output, format, words, sizeof...(Arguments));
}

// With no array of arguments and no further call, an assertion costs its kernel no scratch memory.
__device__ __noinline__ inline void __wavecc_report_assertion(const char* condition, const char* file, unsigned line,
                                                              const char* function) {
  const char* format = "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n";
  __wavecc_send_message(__wavecc_standard_error, [=](__wavecc_message& message) {
#pragma unroll 1
    for (int part = 0; part < 4; ++part) {
      message.put_string(part == 0 ? format : part == 1 ? file : part == 2 ? function : condition, ~0u);
      if (part == 1) message.put_word(line);
      if (part != 2) continue;
      message.put_word(blockIdx.x), message.put_word(blockIdx.y), message.put_word(blockIdx.z);
      message.put_word(threadIdx.x), message.put_word(threadIdx.y), message.put_word(threadIdx.z);
    }
    return 0;
  });
  if (auto* alerts = __wavecc_alerts()) alerts->assertion_failed = 1;
  __threadfence_system();
}

__device__ inline void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
  __wavecc_report_assertion(condition, file, line, function);
  __trap();
}

namespace std {
using ::printf;
}
