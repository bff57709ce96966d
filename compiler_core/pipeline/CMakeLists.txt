stairwell_library(pipeline PCH mlir
                  LINK stairwell_analysis stairwell_execution stairwell_import stairwell_passes)
