# CMake's own precompiled headers hold the path of the build folder, so no two checkouts could share
# cached objects. These are made of system headers alone and have the same bytes in every checkout.
function(stairwell_precompile name)
  cmake_parse_arguments(ARG "" "" "INCLUDE_DIRS;DEFINES;HEADERS" ${ARGN})
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}")
  list(TRANSFORM ARG_INCLUDE_DIRS PREPEND -isystem)
  list(APPEND ARG_DEFINES ${protobuf_defines})
  list(TRANSFORM ARG_DEFINES PREPEND -D)
  set(output ${PROJECT_BINARY_DIR}/${name}.pch)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC looks for it beside the header that is included. Its bytes differ each time, unless ccache
    # gives them.
    set(seed ${output}.h)
    set(output ${seed}.gch)
    list(TRANSFORM ARG_HEADERS REPLACE ".+" "#include <\\0>\n")
    string(JOIN "" text ${ARG_HEADERS})
    file(CONFIGURE OUTPUT ${seed} CONTENT "${text}")
    set(command ${CMAKE_CXX_COMPILER_LAUNCHER} ${CMAKE_CXX_COMPILER} -w -c)
    set(folder ${PROJECT_BINARY_DIR})
    set_property(GLOBAL PROPERTY stairwell_${name}_pch_flags "SHELL:-include ${seed}" -Winvalid-pch)
  else()
    # The main file must be a regular one for ccache, and every compilation includes this one anyway.
    set(seed /usr/include/stdc-predef.h)
    list(TRANSFORM ARG_HEADERS PREPEND --include=)
    set(command ${CMAKE_CXX_COMPILER} ${ARG_HEADERS} -fpch-instantiate-templates
                -Xclang -fno-pch-timestamp)
    set(folder /)
    set_property(GLOBAL PROPERTY stairwell_${name}_pch_flags "SHELL:-include-pch ${output}")
  endif()
  set_property(GLOBAL PROPERTY stairwell_${name}_pch_file ${output})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${command} ${flags} -std=c++20 -fPIC ${ARG_INCLUDE_DIRS} ${ARG_DEFINES}
            -MD -MF ${output}.d -x c++-header ${seed} -o ${output}
    DEPFILE ${output}.d
    WORKING_DIRECTORY ${folder}
    COMMENT "Precompiling the ${name} headers"
    VERBATIM)
  add_custom_target(stairwell_${name}_pch DEPENDS ${output})
endfunction()

# GCC takes a precompiled header only under the macros that it was made with.
get_property(protobuf_defines TARGET protobuf::libprotobuf PROPERTY INTERFACE_COMPILE_DEFINITIONS)
add_compile_definitions(${protobuf_defines})

set(standard_headers
    algorithm array chrono filesystem functional map memory numeric optional ranges set span string
    unordered_map unordered_set variant vector)
set(protobuf_headers
    google/protobuf/generated_enum_reflection.h google/protobuf/generated_message_reflection.h
    google/protobuf/map_field.h google/protobuf/message.h google/protobuf/repeated_field.h)

stairwell_precompile(plain HEADERS ${standard_headers} ${protobuf_headers})

stairwell_precompile(mlir
  INCLUDE_DIRS ${MLIR_INCLUDE_DIRS}
  HEADERS ${standard_headers} ${protobuf_headers}
    llvm/ADT/TypeSwitch.h llvm/Support/Error.h llvm/Support/FormatVariadic.h llvm/Support/JSON.h
    mlir/Dialect/LLVMIR/LLVMDialect.h mlir/Dialect/Tensor/IR/Tensor.h mlir/IR/Remarks.h
    mlir/Dialect/Affine/IR/AffineOps.h mlir/Dialect/Arith/IR/Arith.h mlir/Dialect/Func/IR/FuncOps.h
    mlir/Dialect/Math/IR/Math.h mlir/Dialect/MemRef/IR/MemRef.h mlir/Dialect/SCF/IR/SCF.h
    mlir/Dialect/Vector/IR/VectorOps.h mlir/IR/Builders.h mlir/IR/DialectImplementation.h
    mlir/IR/IRMapping.h mlir/Pass/Pass.h mlir/Pass/PassManager.h
    mlir/Transforms/DialectConversion.h mlir/Transforms/GreedyPatternRewriteDriver.h)

get_target_property(qt_include_dirs Qt6::Widgets INTERFACE_INCLUDE_DIRECTORIES)
list(FILTER qt_include_dirs EXCLUDE REGEX "\\$<")
stairwell_precompile(qt
  INCLUDE_DIRS ${qt_include_dirs}
  DEFINES QT_NO_DEBUG QT_NO_KEYWORDS
  HEADERS ${standard_headers} ${protobuf_headers} QtWidgets/QtWidgets)
