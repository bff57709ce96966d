#include "compiler_core/pipeline/Registry.h"

#include "compiler_core/dialects/krnl/KrnlDialect.h"
#include "compiler_core/dialects/lmhlo/LmhloDialect.h"
#include "compiler_core/dialects/onnx/OnnxDialect.h"
#include "compiler_core/passes/Registration.h"
#include "compiler_core/support/ProtectedInputs.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <mutex>

namespace stairwell {
namespace {

std::vector<std::string> loadedPlugins;

} // namespace

void registerDialects(mlir::DialectRegistry &registry) {
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  registry.insert<krnl::KrnlDialect, lmhlo::LmhloDialect>();
  registry.insert<onnx::OnnxDialect>();
}

void registerPasses() {
  static std::once_flag once;
  std::call_once(once, [] {
    mlir::registerAllPasses();
    registerStairwellPasses();
  });
}

mlir::DialectRegistry &allDialects() {
  static mlir::DialectRegistry registry = [] {
    mlir::DialectRegistry builtIn;
    registerDialects(builtIn);
    return builtIn;
  }();
  return registry;
}

llvm::Error loadPlugins(llvm::ArrayRef<std::string> passPlugins,
                        llvm::ArrayRef<std::string> dialectPlugins) {
  protectInputs("pass plugins", passPlugins);
  protectInputs("dialect plugins", dialectPlugins);
  for (const std::string &path : dialectPlugins) {
    llvm::Expected<mlir::DialectPlugin> plugin = mlir::DialectPlugin::load(path);
    if (!plugin)
      return plugin.takeError();
    plugin->registerDialectRegistryCallbacks(allDialects());
    loadedPlugins.push_back("--load-dialect-plugin=" + path);
  }
  for (const std::string &path : passPlugins) {
    llvm::Expected<mlir::PassPlugin> plugin = mlir::PassPlugin::load(path);
    if (!plugin)
      return plugin.takeError();
    plugin->registerPassRegistryCallbacks();
    loadedPlugins.push_back("--load-pass-plugin=" + path);
  }
  return llvm::Error::success();
}

llvm::ArrayRef<std::string> pluginArguments() { return loadedPlugins; }

} // namespace stairwell
