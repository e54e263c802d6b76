/* What the runtime and the device library share: the block behind printf, assert, malloc and grid-wide barriers, and
   texture descriptors. It rests on plain memory and on integer atomics in device memory, so it works through any HSA
   runtime, and needs no PCIe atomics. Fields may only be added, at the end of a structure, with a new
   WAVECC_SERVICES_VERSION; so the runtime serves the code objects of every earlier version. */
#ifndef WAVECC_DEVICE_ABI_H
#define WAVECC_DEVICE_ABI_H

#define WAVECC_SERVICES_VERSION 3

/* A code object that needs the services defines, with external C linkage,
       __device__ __wavecc_services_block* __wavecc_services;
   and the runtime sets it at load. Under another launcher it stays null, and the device library must cope. */
#define WAVECC_SERVICES_SYMBOL "__wavecc_services"

/* Messages are records of 64-bit words in a ring; word number n is messages[n & (message_capacity - 1)]:
     - one header word: the record's length in words, this one included, | kind << 32;
     - the format string, with its terminator, padded to whole words;
     - for each argument in turn (a `*` width too), one word: an integer or pointer extended to 64 bits, or a double.
       For %s, in place of that word, the string with its terminator, padded to whole words.
   A writer advances `message_reserved` by compare-and-swap, unless that would take it more than `message_capacity`
   beyond `message_consumed`: then it adds one to `messages_dropped`, sets that alert and gives up. It stores the header
   last, after a system-wide fence. The host formats records in order when it synchronises, and zeroes them. */
#define WAVECC_MESSAGE_STDOUT 1
#define WAVECC_MESSAGE_STDERR 2

/* In host memory, so the host sees them without a copy, and after a fault too. A kernel only ever stores 1 in them. */
struct __wavecc_services_alerts {
  unsigned int assertion_failed;
  unsigned int messages_dropped;
};

#define WAVECC_WIDE_LOCKS 4093 /* A prime, so that no stride crowds into a few of them. */

/* There is one for each GPU, in its own memory. The ring is in coherent host memory. */
struct __wavecc_services_block {
  unsigned int version;

  /* A failed assert writes its message, sets its alert, fences system-wide and traps. Version 1 set this instead. */
  unsigned int assertion_failed;

  unsigned long long* messages;
  unsigned long long message_capacity; /* In words; a power of two. */
  unsigned long long message_reserved; /* These two only grow. */
  unsigned long long message_consumed;
  unsigned long long messages_dropped;

  /* Device memory for malloc, 4096-aligned and all zeros at first. Its layout is the device library's business,
     but the first 4096 bytes are never all zeros again once a block has been handed out and is still in use. */
  unsigned char* heap;
  unsigned long long heap_bytes;

  /* Sixteen words of device memory, all zeros at the start of each cooperative launch. Those run one at a time. */
  unsigned int* grid_barrier;
  unsigned int is_cooperative; /* 1 while one runs. */

  struct __wavecc_services_alerts* alerts; /* From version 2 on. */

  /* From version 3 on: WAVECC_WIDE_LOCKS words of device memory, each 0 unless an atomic of 16 bytes holds it. Code
     objects that work on one address at once must choose the same word for it, so that choice is part of this format.
   */
  unsigned int* wide_locks;
};

/* A cudaTextureObject_t or cudaSurfaceObject_t is the device address of one of these, which never changes. Texel
   (x, y, z) is at data + z * slice_pitch + y * row_pitch + x * channel_count * channel_bytes. From version 3 on, it
   describes the level that is read when none is named. Whole descriptors of all levels follow it, from the finest, at
   intervals of WAVECC_TEXTURE_LEVEL_STRIDE bytes. What is no mipmap has one level. */
#define WAVECC_TEXTURE_LEVEL_STRIDE 256
/* Levels of detail are counted in steps of this part of a level, as on NVIDIA's GPUs. */
#define WAVECC_STEPS_PER_LEVEL 256
struct __wavecc_texture {
  unsigned char* data;
  unsigned long long row_pitch;
  unsigned long long slice_pitch;
  unsigned int extent[3];       /* In texels, each at least 1. The layers of a layered array are along z. */
  unsigned int channel_count;   /* 1, 2 or 4 */
  unsigned int channel_bytes;   /* 1, 2 or 4 */
  unsigned int channel_kind;    /* cudaChannelFormatKind: 0 signed, 1 unsigned, 2 float (half if two bytes) */
  unsigned int address_mode[3]; /* cudaTextureAddressMode: 0 wrap, 1 clamp, 2 mirror, 3 border. Already turned into
                                   clamp where CUDA ignores wrap and mirror, and into border for linear memory. */
  unsigned int is_linear_filter;
  unsigned int has_normalized_coordinates;
  unsigned int reads_normalized_float;
  float border_color[4];

  /* From version 3 on. */
  unsigned int reported_size[3]; /* What PTX's txq or suq gives for .width, .height and .depth. */
  unsigned int level_count;
  unsigned int blends_levels;
  int detail_bias;                    /* These three are in steps. */
  int finest_detail, coarsest_detail; /* In that order, and within the levels that there are. */
};

#endif
