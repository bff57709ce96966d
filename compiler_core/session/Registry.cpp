#include "compiler_core/session/Registry.h"

#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/kernel/codegen/Emitters.h"
#include "compiler_core/kernel/transforms/Tiling.h"
#include "compiler_core/loops/ir/KrnlDialect.h"
#include "compiler_core/support/ProtectedInputs.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

#include <mutex>

namespace stairwell {
namespace {

std::vector<std::string> loadedPlugins;

} // namespace

#include "compiler_core/session/Found.inc"

void registerCompiler() {
  static std::once_flag once;
  std::call_once(once, [] {
    mlir::registerAllPasses();
    registerPassesAndFrontEnds();
    mlir::DialectRegistry &registry = allDialects();
    mlir::registerAllDialects(registry);
    mlir::registerAllExtensions(registry);
    registry.insert<kernel::KernelDialect, krnl::KrnlDialect>();
    kernel::registerBufferization(registry);
    kernel::registerTiling(registry);
    for (const FrontEnd *frontEnd : frontEnds())
      frontEnd->addDialects(registry);
  });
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
