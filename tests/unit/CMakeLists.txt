find_package(GTest REQUIRED)

add_library(stairwell_unit_main STATIC Main.cpp)
stairwell_configure(stairwell_unit_main mlir)
target_link_libraries(stairwell_unit_main PUBLIC stairwell_session GTest::gmock)

# One program for each folder here, which tests the folder of compiler_core/ that has its name.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  set(own ${sources})
  list(FILTER own INCLUDE REGEX "^${folder}/")
  stairwell_program(unit-${folder} PCH mlir SOURCES ${own}
                    LINK stairwell_unit_main rapidcheck)
  set_target_properties(unit-${folder} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit-${folder} COMMAND unit-${folder} --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
