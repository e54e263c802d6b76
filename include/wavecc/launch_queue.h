/* How kernels ask for launches. They write records, and the runtime makes the launches once their grid has ended. It
   rests on integer atomics in device memory alone. Any change needs a new number in the symbol. */
#ifndef WAVECC_LAUNCH_QUEUE_H
#define WAVECC_LAUNCH_QUEUE_H

/* A code object that launches defines, with external C linkage,
       __device__ __wavecc_launch_queue* __wavecc_launch_queue_1;
   and the runtime sets it before each of its kernels runs. Under another launcher it stays null. */
#define WAVECC_LAUNCH_QUEUE_SYMBOL "__wavecc_launch_queue_1"

/* The arguments follow it. */
struct __attribute__((aligned(16))) __wavecc_launch_record {
  const char* kernel; /* In device code, a kernel's address is that of its symbol's text. */
  unsigned long long kernel_length;
  unsigned int grid[3];
  unsigned int block[3];
  unsigned int shared_bytes;
  unsigned int is_tail;
  unsigned int argument_bytes;
  unsigned int record_bytes;
};

struct __wavecc_launch_queue {
  unsigned char* records;
  unsigned long long capacity; /* In bytes. */
  unsigned long long reserved; /* It passes the capacity if launches were refused. */
  unsigned long long launches; /* Those that were not. They are the first. */

  /* A hash table of the threads that have had an error: (the thread's number in the grid + 1) << 16 | its last error.
   */
  unsigned long long* errors;
  unsigned int error_slots;
  unsigned int has_errors;
};

#endif
