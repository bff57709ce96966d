# A file in commands/ registers itself; nothing else has to name it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
stairwell_program(stairwell-cli PCH mlir SOURCES ${sources} LINK stairwell_painter CLI11::CLI11)
set_property(SOURCE Arguments.cpp PROPERTY COMPILE_DEFINITIONS STAIRWELL_VERSION="${PROJECT_VERSION}")
