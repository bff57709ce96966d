stairwell_library(painter PCH mlir LINK stairwell_session)
