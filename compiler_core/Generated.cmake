# What is generated from the core's files, found by their names. Nothing else has to list a dialect,
# a family of ops, a pass or a front end.

macro(find_inputs pattern)
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
endmacro()

find_inputs(*Dialect.td)
foreach(input ${inputs})
  string(REGEX REPLACE "\\.td$" "" stem ${input})
  string(REGEX REPLACE ".*/|Dialect$" "" dialect ${stem})
  string(TOLOWER ${dialect} dialect)
  stairwell_tablegen(generated ${input} ${stem}.h.inc -gen-dialect-decls -dialect=${dialect})
  stairwell_tablegen(generated ${input} ${stem}.cpp.inc -gen-dialect-defs -dialect=${dialect})
endforeach()

# From each <Name><suffix>.td, <Name><output>.h.inc and .cpp.inc.
macro(generate_each suffix output generator)
  find_inputs(*${suffix}.td)
  foreach(input ${inputs})
    string(REPLACE ${suffix}.td ${output} stem ${input})
    stairwell_tablegen(generated ${input} ${stem}.h.inc -gen-${generator}-decls)
    stairwell_tablegen(generated ${input} ${stem}.cpp.inc -gen-${generator}-defs)
  endforeach()
endmacro()

generate_each(Ops Ops op)
generate_each(Types Types typedef)
generate_each(Attrs Attrs attrdef)
generate_each(Attrs Enums enum)
generate_each(Interfaces Interfaces op-interface)

set(onnx_headers ${generated})
list(FILTER onnx_headers INCLUDE REGEX "/frontends/onnx/ir/[A-Za-z]*Ops\\.h\\.inc$")
set(op_names ${CMAKE_CURRENT_BINARY_DIR}/frontends/onnx/ir/OpNames.inc)
add_custom_command(
  OUTPUT ${op_names}
  COMMAND ${CMAKE_COMMAND} "-DHEADERS=${onnx_headers}" -DOUTPUT=${op_names}
          -P ${PROJECT_SOURCE_DIR}/cmake/ListOps.cmake
  DEPENDS ${onnx_headers}
  VERBATIM)

# The description in each Pass.td is also the pass's help, which PassCatalog.cpp embeds.
find_inputs(*Pass.td)
foreach(input ${inputs})
  get_filename_component(folder ${input} DIRECTORY)
  string(MAKE_C_IDENTIFIER ${folder} name)
  stairwell_tablegen(generated ${input} ${folder}/Pass.h.inc -gen-pass-decls -name=_${name}_)
  stairwell_tablegen(pages ${input} ${folder}/Pass.md -gen-pass-doc)
  string(APPEND declarations "#define GEN_PASS_DECL\n#define GEN_PASS_REGISTRATION\n"
         "#include \"compiler_core/${folder}/Pass.h.inc\"\n")
  string(APPEND registrations "  register_${name}_Passes();\n")
endforeach()
add_custom_command(
  OUTPUT PassPages.md
  COMMAND ${CMAKE_COMMAND} -E cat ${pages} > PassPages.md
  DEPENDS ${pages})

file(GLOB front_ends CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/frontends
     frontends/*/FrontEnd.cpp)
list(TRANSFORM front_ends REPLACE "/.*" "")
foreach(name ${front_ends})
  string(APPEND declarations "const FrontEnd &${name}FrontEnd();\n")
  string(APPEND registrations "  addFrontEnd(${name}FrontEnd());\n")
endforeach()
file(CONFIGURE OUTPUT session/Found.inc CONTENT
     "${declarations}\ninline void registerPassesAndFrontEnds() {\n${registrations}}\n")

add_custom_target(stairwell_generated DEPENDS ${generated} ${op_names} PassPages.md)

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/records)
find_inputs(*.proto)
foreach(input ${inputs})
  string(REGEX REPLACE "\\.proto$" "" stem ${input})
  add_custom_command(
    OUTPUT ${stem}.pb.cc ${stem}.pb.h
    COMMAND protobuf::protoc -I${PROJECT_SOURCE_DIR} --cpp_out=${PROJECT_BINARY_DIR}
            --dependency_out=${stem}.d ${CMAKE_CURRENT_SOURCE_DIR}/${input}
    DEPENDS ${input}
    DEPFILE ${stem}.d
    COMMENT "Generating ${stem}.pb.h")
  list(APPEND record_sources ${stem}.pb.cc)
endforeach()
