find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg Concurrent Test LinguistTools)
# ONNX's package uses Protobuf's targets without looking for them.
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Graphviz REQUIRED IMPORTED_TARGET libgvc libcgraph)
pkg_check_modules(Pixbuf REQUIRED gdk-pixbuf-2.0)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)

# Only targets that link this one can see an MLIR or LLVM header.
add_library(stairwell_mlir INTERFACE)
target_include_directories(stairwell_mlir SYSTEM INTERFACE ${MLIR_INCLUDE_DIRS})
target_link_libraries(stairwell_mlir INTERFACE MLIR LLVM)
