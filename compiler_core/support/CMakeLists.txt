# The window's own process uses these too, so they include no LLVM header.
stairwell_library(support PCH plain)
