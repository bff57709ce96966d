# Fails if one of `files` includes a header of a layer that its own cannot see. TABLE sets those, the
# `layers`, and `visible_from_LAYER` for each.
cmake_minimum_required(VERSION 3.25)
include(${TABLE})

function(layer_of path result)
  while(path AND NOT path IN_LIST layers)
    get_filename_component(path ${path} DIRECTORY)
  endwhile()
  set(${result} "${path}" PARENT_SCOPE)
endfunction()

foreach(file ${files})
  layer_of(${file} own)
  file(STRINGS ${file} lines REGEX "^#?include \"(app|compiler_core|views)/")
  foreach(line ${lines})
    string(REGEX REPLACE "^[^\"]*\"([^\"]*)\".*" "\\1" header ${line})
    layer_of(${header} other)
    if(NOT other IN_LIST visible_from_${own})
      message(SEND_ERROR " ${file} may not include ${header}: ${own} does not use its layer")
    endif()
  endforeach()
endforeach()
