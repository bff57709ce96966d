# The description in each Pass.td is also the pass's help, which PassCatalog.cpp embeds.
file(GLOB descriptions CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ../passes/*/Pass.td)
foreach(input ${descriptions})
  get_filename_component(folder ${input} DIRECTORY)
  get_filename_component(folder ${folder} NAME)
  stairwell_tablegen(pages ${input} pages/${folder}.md -gen-pass-doc)
endforeach()
add_custom_command(
  OUTPUT PassPages.md
  COMMAND ${CMAKE_COMMAND} -E cat ${pages} > PassPages.md
  DEPENDS ${pages})
set_property(SOURCE PassCatalog.cpp PROPERTY COMPILE_OPTIONS --embed-dir=compiler_core/pipeline)
set_property(SOURCE PassCatalog.cpp PROPERTY OBJECT_DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/PassPages.md)

stairwell_library(pipeline PCH mlir SOURCES PassPages.md
                  LINK stairwell_analysis stairwell_execution stairwell_import stairwell_passes)
