file(GLOB tests CONFIGURE_DEPENDS test_*.py)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  string(REPLACE "test_" "models-" name ${name})
  add_test(NAME ${name} COMMAND scripts/python tests -m pytest --quiet ${source}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT STAIRWELL_BIN=${PROJECT_BINARY_DIR}/bin)
endforeach()
