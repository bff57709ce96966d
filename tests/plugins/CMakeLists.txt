set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(divide-to-multiply MODULE ${PROJECT_SOURCE_DIR}/examples/pass_plugin/DivideToMultiply.cpp)
stairwell_configure(divide-to-multiply mlir)

add_library(faulty-passes MODULE FaultyPasses.cpp)
stairwell_configure(faulty-passes mlir)

add_library(faulty-patterns MODULE FaultyPatterns.cpp)
stairwell_configure(faulty-patterns mlir)
