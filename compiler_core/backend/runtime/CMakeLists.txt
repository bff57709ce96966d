# Exports carry the runtime, so it is also compiled to bitcode for each target, and embedded.
# Outlined atomics would need libgcc.
set(flags_aarch64 -mno-outline-atomics)
set(parts Cpu NarrowFloats OmPrint OmTensor Run Seed Setup Team)
list(TRANSFORM parts REPLACE ".+" "--include=\\0.c")
file(GLOB files CONFIGURE_DEPENDS *.c *.h)
find_program(STAIRWELL_CLANG clang PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
foreach(architecture x86_64 aarch64)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${architecture}.bc)
  # conda-forge keeps each architecture's C library beside the tools.
  set(sysroot ${LLVM_TOOLS_BINARY_DIR}/../${architecture}-conda-linux-gnu/sysroot)
  if(EXISTS ${sysroot})
    list(APPEND flags_${architecture} --no-default-config --sysroot=${sysroot})
  endif()
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${STAIRWELL_CLANG} --target=${architecture}-linux-gnu -O2 -fPIC -Wall -Wextra -Werror
            -D_GNU_SOURCE -I${PROJECT_SOURCE_DIR} ${parts} ${flags_${architecture}}
            -emit-llvm -c Model.c -o ${output}
    DEPENDS ${files}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMENT "Compiling the runtime for ${architecture}")
  list(APPEND bitcode ${output})
endforeach()

add_library(stairwell_backend_runtime STATIC Embedded.c NarrowFloats.c Run.c Team.c ${bitcode})
target_compile_definitions(stairwell_backend_runtime PRIVATE _GNU_SOURCE)
stairwell_configure(stairwell_backend_runtime "")
set_source_files_properties(Embedded.c PROPERTIES
  OBJECT_DEPENDS "${bitcode}" COMPILE_OPTIONS "-std=c23;--embed-dir=${CMAKE_CURRENT_BINARY_DIR}")
stairwell_declare_layer(compiler_core/backend/runtime)
