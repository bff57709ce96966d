stairwell_library(import PCH mlir LINK stairwell_dialects stairwell_records onnx_proto
                  PkgConfig::Zip)
