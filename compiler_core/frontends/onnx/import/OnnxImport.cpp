#include "compiler_core/frontends/onnx/import/OnnxImport.h"

#include "compiler_core/frontends/onnx/import/GraphImporter.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace stairwell {
namespace {

llvm::Error parseModel(StringRef path, ::onnx::ModelProto &model) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  StringRef bytes = (*file)->getBuffer();
  if (bytes.size() > INT32_MAX)
    return badInput("{0}: an ONNX file is at most 2 GB; larger weights go in external data", path);
  if (!model.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
    return badInput("{0}: this is not an ONNX model, or it is damaged or cut short", path);
  if (!model.has_graph())
    return badInput("{0}: this is not an ONNX model: it has no graph", path);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<ImportedModel> importOnnx(StringRef path, MLIRContext &context) {
  ::onnx::ModelProto model;
  if (llvm::Error error = parseModel(path, model))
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
  GraphImporter importer(model, path, imported);
  if (failed(importer.importMainGraph()) || failed(verify(*imported.module)))
    return badInput("{0}: {1}", path, problem);
  imported.dataFiles = importer.dataFiles();
  return imported;
}

} // namespace stairwell
