stairwell_library(worker PCH mlir LINK stairwell_painter)
# Its header needs no MLIR, and those who link it get the libraries alone.
set_target_properties(stairwell_worker PROPERTIES
                      INTERFACE_LINK_LIBRARIES $<LINK_ONLY:stairwell_painter>)
