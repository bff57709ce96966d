option(STAIRWELL_FUZZ_COVERAGE "Instrument the readers, so that libFuzzer can explore them")
if(STAIRWELL_FUZZ_COVERAGE)
  set(coverage -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp)
  foreach(layer frontends_foreign frontends_legacy frontends_mlir frontends_onnx kernel_ir loops_ir tensors)
    target_compile_options(stairwell_${layer} PRIVATE ${coverage})
  endforeach()
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/app/window/WorkspaceFile.cpp
               TARGET_DIRECTORY stairwell_window APPEND PROPERTY COMPILE_OPTIONS ${coverage})
endif()

stairwell_program(fuzz-readers PCH mlir SOURCES Readers.cpp LINK stairwell_session)
stairwell_program(fuzz-workspace PCH qt SOURCES Workspace.cpp LINK stairwell_window)
foreach(program fuzz-readers fuzz-workspace)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)
endforeach()
set_target_properties(fuzz-readers fuzz-workspace PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Every input that once broke a reader is kept in findings/READER, and read again.
file(GLOB folders CONFIGURE_DEPENDS findings/*)
foreach(folder ${folders})
  get_filename_component(reader ${folder} NAME)
  file(GLOB findings CONFIGURE_DEPENDS ${folder}/*)
  add_test(NAME fuzz-${reader}
           COMMAND $<IF:$<STREQUAL:${reader},workspace>,$<TARGET_FILE:fuzz-workspace>,$<TARGET_FILE:fuzz-readers>>
                   --reader=${reader} -timeout=60 ${findings})
endforeach()
