add_subdirectory(lit)
add_subdirectory(unit)
add_subdirectory(gui)
add_subdirectory(models)
