stairwell_program(stairwell PCH qt SOURCES main.cpp LINK stairwell_window stairwell_worker)
target_compile_definitions(stairwell PRIVATE STAIRWELL_VERSION="${PROJECT_VERSION}")

# The program finds its samples by the same relative path here as where it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/stairwell)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/resources/samples
     ${PROJECT_BINARY_DIR}/share/stairwell/samples SYMBOLIC)
