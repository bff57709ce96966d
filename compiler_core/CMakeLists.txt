# The layers of the core, each after those that it uses.

include(Generated.cmake)
file(STRINGS CMakeLists.txt stairwell_all_layers REGEX "^stairwell_layer\\(")
list(TRANSFORM stairwell_all_layers REPLACE "^stairwell_layer\\(([a-z_/]+).*" "\\1")

# The window's own process uses these two as well, so they include no LLVM header.
stairwell_layer(support PCH plain)
stairwell_layer(records PCH plain USES support SOURCES ${record_sources} LINK protobuf::libprotobuf)

stairwell_layer(support/errors USES records)
stairwell_layer(support/ir USES support/errors LINK ${CMAKE_DL_LIBS})
stairwell_layer(sizes)
stairwell_layer(tensors USES support/ir LINK onnx_proto PkgConfig::Zip ${Pixbuf_LINK_LIBRARIES})

stairwell_layer(loops/ir USES support/ir)
stairwell_layer(loops USES loops/ir)

stairwell_layer(memory/placement PCH none)
stairwell_layer(memory USES memory/placement loops/ir)

stairwell_layer(kernel/microkernels USES loops/ir)
stairwell_layer(kernel/ir USES kernel/microkernels)
stairwell_layer(kernel/schedule USES kernel/ir)
stairwell_layer(kernel/transforms USES kernel/schedule)
# It cannot see the cost model, so it decides nothing.
stairwell_layer(kernel/codegen USES kernel/ir)

add_subdirectory(backend/runtime)
stairwell_layer(backend/signature USES loops/ir tensors)
stairwell_layer(backend USES backend/runtime backend/signature kernel/microkernels memory)

stairwell_layer(frontends USES backend/signature)
stairwell_layer(frontends/onnx USES frontends sizes kernel/transforms kernel/codegen)
stairwell_layer(frontends/legacy USES frontends/onnx)
stairwell_layer(frontends/tosa USES frontends)
stairwell_layer(frontends/linalg USES frontends kernel/transforms)
stairwell_layer(frontends/foreign USES frontends)
stairwell_layer(frontends/stablehlo USES frontends/linalg frontends/foreign)
stairwell_layer(frontends/mlir USES frontends/legacy frontends/stablehlo)
stairwell_layer(frontends/buffers USES frontends)

stairwell_layer(stages USES frontends/mlir)
stairwell_layer(engine USES stages memory)
stairwell_layer(queries USES stages memory LINK PkgConfig::Graphviz)
list(TRANSFORM front_ends PREPEND frontends/)
stairwell_layer(session USES engine queries backend loops ${front_ends})

# Nothing in a program calls these by a name that libMLIR lacks, so the linker must be told.
target_link_options(stairwell_support_ir INTERFACE LINKER:--undefined=stairwellDriverHooks)
target_compile_options(stairwell_memory_placement PRIVATE -O3)
# Not through an imported target, whose -pthread the precompiled headers were made without.
list(TRANSFORM Pixbuf_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE pixbuf_flags)
set_property(SOURCE tensors/Image.cpp PROPERTY COMPILE_OPTIONS ${pixbuf_flags})
set_property(SOURCE engine/PassCatalog.cpp PROPERTY COMPILE_OPTIONS --embed-dir=compiler_core)
set_property(SOURCE engine/PassCatalog.cpp APPEND PROPERTY OBJECT_DEPENDS
             ${CMAKE_CURRENT_BINARY_DIR}/PassPages.md)
