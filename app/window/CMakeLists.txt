stairwell_library(window PCH qt LINK stairwell_views)
