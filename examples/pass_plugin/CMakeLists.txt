# A plugin needs only MLIR 22's shared libraries, so this folder also builds by itself.
cmake_minimum_required(VERSION 3.25)
project(DivideToMultiply LANGUAGES C CXX)
find_package(MLIR 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)

add_library(divide-to-multiply MODULE DivideToMultiply.cpp)
target_compile_features(divide-to-multiply PRIVATE cxx_std_17)
target_include_directories(divide-to-multiply SYSTEM PRIVATE ${MLIR_INCLUDE_DIRS})
target_link_libraries(divide-to-multiply PRIVATE MLIR LLVM)
