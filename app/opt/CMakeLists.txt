stairwell_program(stairwell-opt PCH mlir SOURCES main.cpp LINK stairwell_session)
