stairwell_library(analysis PCH mlir LINK stairwell_passes stairwell_records PkgConfig::Graphviz)
