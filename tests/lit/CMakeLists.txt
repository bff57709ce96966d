add_test(NAME lit COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit --verbose --succinct --no-progress-bar
         --param build=${PROJECT_BINARY_DIR} --param llvm_tools=${LLVM_TOOLS_BINARY_DIR}
         ${CMAKE_CURRENT_SOURCE_DIR})
