add_library(stairwell_window_fixture STATIC WindowFixture.cpp)
stairwell_configure(stairwell_window_fixture qt)
target_link_libraries(stairwell_window_fixture PUBLIC stairwell_window Qt6::Test)

find_program(STAIRWELL_XVFB xvfb-run)
if(STAIRWELL_XVFB)
  set(display ${STAIRWELL_XVFB} --auto-servernum "--server-args=-screen 0 1760x1040x24")
else()
  file(CONFIGURE OUTPUT screen.json CONTENT
       [[{"screens": [{"name": "only", "width": 1760, "height": 1040, "logicalDpi": 96}]}]])
  set(display env QT_QPA_PLATFORM=offscreen:configfile=${CMAKE_CURRENT_BINARY_DIR}/screen.json)
endif()

# One QtTest program for each <Name>Test.cpp.
file(GLOB tests CONFIGURE_DEPENDS *Test.cpp)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  stairwell_program(${name} PCH qt SOURCES ${source} LINK stairwell_window_fixture)
  add_dependencies(${name} stairwell stairwell-cli faulty-passes)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME gui-${name}
           COMMAND ${display} $<TARGET_FILE:${name}>
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # Two xvfb-runs that start together can pick the same display.
  set_tests_properties(gui-${name} PROPERTIES RESOURCE_LOCK display
    ENVIRONMENT "QTEST_FUNCTION_TIMEOUT=1400000;LC_ALL=C.UTF-8")
endforeach()

target_compile_definitions(ToolsTest PRIVATE MLIR_OPT="${LLVM_TOOLS_BINARY_DIR}/mlir-opt")

if(EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(TARGET LocaleTest POST_BUILD
    COMMAND /usr/bin/localedef -i de_DE -f UTF-8 ${CMAKE_CURRENT_BINARY_DIR}/de_DE.UTF-8)
  set_tests_properties(gui-LocaleTest PROPERTIES
    ENVIRONMENT_MODIFICATION "LOCPATH=set:${CMAKE_CURRENT_BINARY_DIR};LC_ALL=set:de_DE.UTF-8")
else()
  set_tests_properties(gui-LocaleTest PROPERTIES DISABLED ON)
endif()

# What AddressSanitizer keeps of freed memory would count as growth.
set_tests_properties(gui-ReopeningTest PROPERTIES
  ENVIRONMENT_MODIFICATION ASAN_OPTIONS=string_append::quarantine_size_mb=0)
