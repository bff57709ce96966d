#include "compiler_core/pipeline/Registry.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  stairwell::registerDialects(registry);
  stairwell::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "Stairwell's mlir-opt", registry));
}
