// Part of the static runtime, so that a link which takes that takes foreign_libraries.S as well.
  .section .data.rel.ro.link_checks, "awR"
  .balign 8
  .quad __wavecc_refuse_foreign_libraries

  .section .note.GNU-stack, "", %progbits
