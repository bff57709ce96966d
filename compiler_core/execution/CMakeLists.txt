stairwell_library(execution PCH mlir LINK stairwell_import stairwell_passes stairwell_runtime)
add_subdirectory(runtime)
set_source_files_properties(Linker.cpp PROPERTIES
  COMPILE_DEFINITIONS STAIRWELL_LLD="${LLVM_TOOLS_BINARY_DIR}/ld.lld")
set_source_files_properties(Executable.cpp PROPERTIES COMPILE_DEFINITIONS
  "STAIRWELL_LLVM_LIBRARIES=\"${LLVM_LIBRARY_DIR}\";STAIRWELL_LLVM_VERSION=\"${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}\"")
