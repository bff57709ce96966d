stairwell_library(import PCH mlir LINK stairwell_dialects stairwell_records stairwell_support
                  onnx_proto PkgConfig::Zip ${Pixbuf_LINK_LIBRARIES})
# Not through an imported target, whose -pthread the precompiled headers were made without.
list(TRANSFORM Pixbuf_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE pixbuf_flags)
set_property(SOURCE tensors/Image.cpp PROPERTY COMPILE_OPTIONS ${pixbuf_flags})
