#include "compiler_core/session/Registry.h"

#include <gmock/gmock.h>

int main(int argc, char **argv) {
  testing::InitGoogleMock(&argc, argv);
  stairwell::registerCompiler();
  return RUN_ALL_TESTS();
}
