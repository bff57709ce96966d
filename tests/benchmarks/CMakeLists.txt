stairwell_program(responsiveness PCH qt SOURCES Responsiveness.cpp LINK stairwell_window_fixture)
add_dependencies(responsiveness stairwell)
set_target_properties(responsiveness PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
