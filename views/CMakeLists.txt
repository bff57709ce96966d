stairwell_library(views PCH qt LINK stairwell_records Qt6::Concurrent Qt6::Svg)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(stairwell_views look PREFIX / BASE ${resources} FILES ${icons} ${resources}/window.qss)
