stairwell_library(window PCH qt LINK stairwell_views)

file(GLOB catalogues ${PROJECT_SOURCE_DIR}/translations/*.ts)
qt_add_translation(compiled ${catalogues} OPTIONS -silent)
qt_add_resources(stairwell_window translations PREFIX /i18n BASE ${CMAKE_CURRENT_BINARY_DIR}
                 FILES ${compiled} OUTPUT_TARGETS embedded)
add_dependencies(${embedded} stairwell_qt_pch)
