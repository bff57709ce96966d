# One QtTest program for each <Name>Test.cpp.
file(GLOB tests CONFIGURE_DEPENDS *Test.cpp)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  stairwell_program(${name} PCH qt SOURCES ${source} LINK stairwell_views Qt6::Test)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME gui-${name} COMMAND xvfb-run --auto-servernum $<TARGET_FILE:${name}>
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
