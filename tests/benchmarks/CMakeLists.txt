stairwell_program(responsiveness PCH qt SOURCES Responsiveness.cpp LINK stairwell_window_fixture)
add_dependencies(responsiveness stairwell)
set_target_properties(responsiveness PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
stairwell_program(stepping PCH qt SOURCES Stepping.cpp LINK stairwell_window_fixture)
add_dependencies(stepping stairwell)
set_target_properties(stepping PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
stairwell_program(dump-graphs PCH mlir SOURCES DumpGraphs.cpp LINK stairwell_session)
set_target_properties(dump-graphs PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
