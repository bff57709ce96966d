add_library(stairwell_runtime STATIC NarrowFloats.c Run.c)
stairwell_configure(stairwell_runtime "")
