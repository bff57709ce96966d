#include "compiler_core/frontends/onnx/import/OnnxImport.h"

#include "compiler_core/frontends/onnx/import/GraphImporter.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace stairwell {

llvm::Expected<ImportedModel> importOnnx(StringRef path, MLIRContext &context) {
  ModelFile file;
  if (llvm::Error error = file.read(path))
    return error;

  context.loadDialect<onnx::OnnxDialect, func::FuncDialect>();
  std::string problem;
  ScopedDiagnosticHandler handler(&context, [&](Diagnostic &diagnostic) {
    if (problem.empty()) {
      for (StringRef node : nodeNames(diagnostic.getLocation()))
        problem += ("node '" + node + "': ").str();
      problem += diagnostic.str();
    }
  });
  ImportedModel imported{.module = ModuleOp::create(UnknownLoc::get(&context))};
  GraphImporter importer(file, imported);
  if (failed(importer.importMainGraph()) || failed(verify(*imported.module)))
    return badInput("{0}: {1}", path, problem);
  imported.dataFiles = importer.dataFiles();
  return imported;
}

} // namespace stairwell
