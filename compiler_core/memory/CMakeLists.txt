stairwell_library(memory LINK stairwell_records)
target_compile_options(stairwell_memory PRIVATE -O3)
