stairwell_library(window PCH qt LINK stairwell_views)

file(GLOB catalogues ${PROJECT_SOURCE_DIR}/translations/*.ts)
qt_add_translations(stairwell_window TS_FILES ${catalogues} OUTPUT_TARGETS compiled
                    LRELEASE_OPTIONS -silent)
add_dependencies(${compiled} stairwell_qt_pch)
