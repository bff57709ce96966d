# Exports carry the runtime, so it is also compiled to bitcode for each target, and embedded.
# Outlined atomics would need libgcc.
set(flags_aarch64 -mno-outline-atomics)
foreach(architecture x86_64 aarch64)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${architecture}.bc)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang --target=${architecture}-linux-gnu -O2 -fPIC -Wall -Wextra
            -Werror -I${PROJECT_SOURCE_DIR} -include Run.c -include NarrowFloats.c -include OmTensor.c
            -include Seed.c ${flags_${architecture}} -emit-llvm -c Model.c -o ${output}
    DEPENDS Model.c NarrowFloats.c NarrowFloats.h OmTensor.c OmTensor.h Run.c Run.h Seed.c Seed.h
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling the runtime for ${architecture}")
  list(APPEND bitcode ${output})
endforeach()

add_library(stairwell_backend_runtime STATIC Embedded.c NarrowFloats.c Run.c ${bitcode})
stairwell_configure(stairwell_backend_runtime "")
set_source_files_properties(Embedded.c PROPERTIES
  OBJECT_DEPENDS "${bitcode}" COMPILE_OPTIONS "-std=c23;--embed-dir=${CMAKE_CURRENT_BINARY_DIR}")
stairwell_declare_layer(compiler_core/backend/runtime)
