#include "compiler_core/session/Exports.h"

#include "compiler_core/backend/exports/NativeExport.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/support/errors/Files.h"

#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;

namespace stairwell {
namespace {

using Request = records::ExportRequest;

llvm::Expected<std::vector<std::string>> writeFiles(ModuleOp module, const Request &request,
                                                    Observer &observer) {
  auto single = [&](llvm::Error error) -> llvm::Expected<std::vector<std::string>> {
    if (error)
      return error;
    return std::vector{request.path()};
  };
  auto native = [&](NativeFormat format) -> llvm::Expected<std::vector<std::string>> {
    if (llvm::Error error = finishLowering(module, observer).takeError())
      return error;
    observer.begin("generating machine code");
    return exportNative(module, format, request.path(), request.symbol_prefix());
  };
  switch (request.format()) {
  case Request::MLIR:
    return single(toError(writeWholeFile(request.path(), mlirTextOf(module))));
  case Request::BYTECODE:
    return single(writeFile(
        request.path(), [&](raw_ostream &stream) { (void)writeBytecodeToFile(module, stream); }));
  case Request::LLVM_IR:
    return native(NativeFormat::LlvmIr);
  case Request::ASSEMBLY:
    return native(NativeFormat::Assembly);
  case Request::OBJECT:
    return native(NativeFormat::Object);
  case Request::SHARED_LIBRARY:
    return native(NativeFormat::SharedLibrary);
  default:
    return badInput("a single module cannot be written in that format");
  }
}

} // namespace

FileContent mlirTextOf(ModuleOp module) {
  return printed([module](raw_ostream &stream) mutable {
    module.print(stream, OpPrintingFlags().assumeVerified().enableDebugInfo());
  });
}

llvm::Expected<records::Exported> exportModule(ModuleOp module, const Request &request,
                                               Observer &observer) {
  observer.begin("writing " + request.path());
  auto files = writeFiles(module, request, observer);
  if (!files)
    return files.takeError();
  records::Exported exported;
  exported.mutable_files()->Add(files->begin(), files->end());
  return exported;
}

} // namespace stairwell
