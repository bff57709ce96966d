# A folder with a Pass.td is built and registered; nothing else has to name it.
file(GLOB descriptions CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */Pass.td)
set(declarations "")
set(registrations "")
foreach(input ${descriptions})
  get_filename_component(folder ${input} DIRECTORY)
  stairwell_tablegen(generated ${input} ${folder}/Pass.h.inc -gen-pass-decls -name=_${folder}_)
  string(APPEND declarations "#define GEN_PASS_DECL\n#define GEN_PASS_REGISTRATION\n"
         "#include \"compiler_core/passes/${folder}/Pass.h.inc\"\n")
  string(APPEND registrations "  register_${folder}_Passes();\n")
endforeach()
file(CONFIGURE OUTPUT AllPasses.h.inc CONTENT
     "${declarations}\ninline void registerEachPass() {\n${registrations}}\n")

add_custom_target(stairwell_passes_generated DEPENDS ${generated})
stairwell_library(passes PCH mlir GENERATED_BY stairwell_passes_generated
                  LINK stairwell_dialects stairwell_memory)
