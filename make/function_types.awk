# Writes a pointer type for each function of the driver API: PFN_name_vVERSION, by the version of CUDA that brought it in,
# and PFN_name for the one that the plain name stands for.
BEGIN { print "/* The types of what cuGetProcAddress gives. */\n#pragma once\n\n#include \"cuda.h\"\n"
        print "#ifndef __WAVECC_BRIEF_HEADERS__" }
$1 == "#define" && $3 ~ /_v[0-9]$/ { meant[$2] = $3 }
/^ENTRY/ { split($0, field, /[(), ]+/); since[field[2]] = field[4] }
/^CUresult cu/ {
  declaration = $0
  while (declaration !~ /;/ && (getline line) > 0) declaration = declaration "\n" line
  open = index(declaration, "(")
  name = symbol = substr($2, 1, index($2, "(") - 1)
  sub(/_v[0-9]$/, "", name)
  if (symbol in meant) symbol = meant[symbol]
  type = "PFN_" name "_v" since[symbol]
  print "typedef CUresult (*" type ")" substr(declaration, open)
  if (symbol == (name in meant ? meant[name] : name)) print "typedef " type " PFN_" name ";"
}
END { print "#endif" }
