# MLIR's own package file needs each of its libraries to be there, and only libMLIR is used.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/llvm)
find_library(MLIR_LIBRARY MLIR PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_path(MLIR_INCLUDE_DIRS mlir/IR/MLIRContext.h PATHS ${LLVM_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Concurrent Test LinguistTools)
# ONNX's package uses Protobuf's targets without looking for them. Newer versions of Protobuf need
# their own package file, which older ones lack.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(ONNX REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)
pkg_check_modules(Pixbuf REQUIRED gdk-pixbuf-2.0)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)
if(NOT TARGET onnx_proto)
  add_library(onnx_proto ALIAS ONNX::onnx_proto)
endif()

# Only targets that link this one get MLIR and LLVM.
add_library(stairwell_mlir INTERFACE)
target_include_directories(stairwell_mlir SYSTEM INTERFACE ${MLIR_INCLUDE_DIRS})
target_link_libraries(stairwell_mlir INTERFACE ${MLIR_LIBRARY} LLVM)
