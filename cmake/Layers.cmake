# A layer is a folder with all that is below it, less the layers there. It may include the headers of
# the layers that it USES, and of those that they use; any other include fails the build.

# For a target that was made in another way.
function(stairwell_declare_layer folder)
  set(visible ${folder})
  foreach(used ${ARGN})
    get_property(further GLOBAL PROPERTY stairwell_visible_from_${used})
    if(NOT further)
      message(FATAL_ERROR "${folder} uses ${used}, which is not a layer declared before it")
    endif()
    list(APPEND visible ${further})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_property(GLOBAL PROPERTY stairwell_visible_from_${folder} ${visible})
  set_property(GLOBAL APPEND PROPERTY stairwell_layers ${folder})
endfunction()

# The library stairwell_FOLDER, with underscores for slashes. `folder` is below the current one, and
# the layers inside it are named in `stairwell_all_layers`.
function(stairwell_layer folder)
  cmake_parse_arguments(ARG "" "PCH" "USES;LINK;SOURCES" ${ARGN})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       ${folder}/*.cpp ${folder}/*.h)
  foreach(other ${stairwell_all_layers})
    if(other MATCHES "^${folder}/")
      list(FILTER files EXCLUDE REGEX "^${other}/")
    endif()
  endforeach()

  string(REPLACE "/" "_" name stairwell_${folder})
  add_library(${name} STATIC ${files} ${ARG_SOURCES})
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  if(NOT ARG_PCH)
    set(ARG_PCH mlir)
  endif()
  string(REPLACE none "" pch ${ARG_PCH})
  stairwell_configure(${name} "${pch}")
  list(TRANSFORM ARG_USES REPLACE "/" "_" OUTPUT_VARIABLE used)
  list(TRANSFORM used PREPEND stairwell_)
  target_link_libraries(${name} PUBLIC ${used} ${ARG_LINK})
  add_dependencies(${name} stairwell_layer_check)
  if(pch STREQUAL "mlir")
    add_dependencies(${name} stairwell_generated)
  endif()

  list(TRANSFORM ARG_USES PREPEND compiler_core/)
  stairwell_declare_layer(compiler_core/${folder} ${ARG_USES})
endfunction()

# Once all layers are declared.
function(stairwell_check_layers)
  get_property(layers GLOBAL PROPERTY stairwell_layers)
  set(table "set(layers \"${layers}\")\n")
  set(patterns "")
  foreach(layer ${layers})
    get_property(visible GLOBAL PROPERTY stairwell_visible_from_${layer})
    string(APPEND table "set(visible_from_${layer} \"${visible}\")\n")
    list(APPEND patterns ${layer}/*.cpp ${layer}/*.h ${layer}/*.td)
  endforeach()
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  list(REMOVE_DUPLICATES files)
  file(CONFIGURE OUTPUT layers.cmake CONTENT "${table}set(files \"${files}\")\n")
  add_custom_command(
    OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DTABLE=${PROJECT_BINARY_DIR}/layers.cmake -P cmake/CheckLayers.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/layers.checked
    DEPENDS ${files} ${PROJECT_BINARY_DIR}/layers.cmake cmake/CheckLayers.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Checking the layers' includes")
  add_custom_target(stairwell_layer_check DEPENDS layers.checked)
endfunction()
