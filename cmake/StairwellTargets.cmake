if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(stairwell_quieted -Wno-missing-field-initializers -Wno-sign-compare -Wno-maybe-uninitialized
      $<$<COMPILE_LANGUAGE:CXX>:-Wno-c++26-extensions -Wno-dangling-reference>)
else()
  set(stairwell_quieted -Wno-missing-designated-field-initializers -Wno-c23-extensions)
endif()

# Gives a target the project's warnings and include paths, and the precompiled headers `pch`:
# mlir, qt, plain, or empty for none.
function(stairwell_configure target pch)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_include_directories(${target} SYSTEM PRIVATE ${PROJECT_BINARY_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra ${stairwell_quieted})
  if(NOT pch)
    return()
  endif()
  get_property(header GLOBAL PROPERTY stairwell_${pch}_pch_file)
  get_property(flags GLOBAL PROPERTY stairwell_${pch}_pch_flags)
  # -fPIC also for programs, since a precompiled header serves one kind of code only.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE -fPIC ${flags})
  add_dependencies(${target} stairwell_${pch}_pch)
  get_target_property(sources ${target} SOURCES)
  set_property(SOURCE ${sources} APPEND PROPERTY OBJECT_DEPENDS ${header})
  if(pch STREQUAL "mlir")
    target_link_libraries(${target} PUBLIC stairwell_mlir)
  elseif(pch STREQUAL "qt")
    target_link_libraries(${target} PUBLIC Qt6::Widgets)
    target_compile_definitions(${target} PRIVATE QT_NO_KEYWORDS)
    set_target_properties(${target} PROPERTIES AUTOMOC ON AUTOMOC_PATH_PREFIX ON AUTORCC ON)
  endif()
endfunction()

# The static library stairwell_NAME, of every source in and below the current folder.
function(stairwell_library name)
  cmake_parse_arguments(ARG "" "PCH" "SOURCES;LINK" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(stairwell_${name} STATIC ${sources} ${ARG_SOURCES} CMakeLists.txt)
  set_target_properties(stairwell_${name} PROPERTIES LINKER_LANGUAGE CXX)
  stairwell_configure(stairwell_${name} "${ARG_PCH}")
  target_link_libraries(stairwell_${name} PUBLIC ${ARG_LINK})
endfunction()

function(stairwell_program name)
  cmake_parse_arguments(ARG "" "PCH" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  stairwell_configure(${name} "${ARG_PCH}")
  target_link_libraries(${name} PRIVATE ${ARG_LINK})
endfunction()

# Runs mlir-tblgen on `input` with the further arguments, and appends its output to the list `list`.
function(stairwell_tablegen list input output)
  set(path ${CMAKE_CURRENT_BINARY_DIR}/${output})
  get_filename_component(folder ${path} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  # A relative input keeps the checkout's path out of the generated text.
  file(RELATIVE_PATH source ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${input})
  add_custom_command(
    OUTPUT ${path}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/mlir-tblgen ${ARGN} -I${PROJECT_SOURCE_DIR}
            -I${MLIR_INCLUDE_DIRS} --write-if-changed -d ${path}.d ${source} -o ${path}
    DEPENDS ${input}
    DEPFILE ${path}.d
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Generating ${output}")
  set(${list} ${${list}} ${path} PARENT_SCOPE)
endfunction()
