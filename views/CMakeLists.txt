stairwell_library(views PCH qt LINK stairwell_records stairwell_support Qt6::Concurrent Qt6::Svg)
stairwell_declare_layer(views compiler_core/records compiler_core/support)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(stairwell_views look PREFIX / BASE ${resources} FILES ${icons} ${resources}/window.qss
                 OUTPUT_TARGETS compiled)
# Qt gives it the library's options, which name the precompiled header.
add_dependencies(${compiled} stairwell_qt_pch)
