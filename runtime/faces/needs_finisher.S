// Part of the static libraries that may meet portable code, so that a link which takes one takes runtime/finisher too.
  .section .data.rel.ro.needs_finisher, "awR"
  .balign 8
  .quad __wavecc_needs_finisher

  .section .note.GNU-stack, "", %progbits
