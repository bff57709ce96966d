stairwell_library(views PCH qt LINK stairwell_records Qt6::Concurrent Qt6::Svg)
