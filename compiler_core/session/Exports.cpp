#include "compiler_core/session/Exports.h"

#include "compiler_core/backend/exports/wheel/Wheel.h"
#include "compiler_core/session/Program.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/WeightPages.h"

#include "mlir/Bytecode/BytecodeWriter.h"

using namespace mlir;

namespace stairwell {
namespace {

using Request = records::ExportRequest;

llvm::Error checkOptions(const Request &request) {
  const bool isBinary =
      llvm::is_contained({Request::OBJECT, Request::SHARED_LIBRARY}, request.format());
  if (!isBinary && request.format() != Request::WHEEL &&
      (request.weights_file() || !request.more_cpus().empty()))
    return badInput("only an object, a library or a wheel can have {0}",
                    request.weights_file() ? "a file of weights" : "code for several CPUs");
  for (const std::string &cpu : request.more_cpus())
    if (llvm::Error error = cpu.empty()
                                ? badInput("a name in the list of CPUs is empty")
                                : krnl::Target::create(request.recipe().triple(), cpu).takeError())
      return error;
  return llvm::Error::success();
}

/// Each module is freed before the next is made.
llvm::Error addVersion(LinkedModel &model, llvm::Expected<OwnedModule> module, Observer &observer) {
  if (llvm::Error error =
          module ? finishLowering(module->get(), observer).takeError() : module.takeError())
    return error;
  observer.begin("generating machine code");
  return model.add(module->get());
}

WrittenFiles writeLinked(ModuleMaker makeModule, const Request &request, Session &session) {
  auto addVersions = [&](LinkedModel &model) {
    const WeightSpill spill;
    llvm::Error error = addVersion(model, makeModule(), session.observer());
    records::Recipe recipe = request.recipe();
    for (const std::string &cpu : request.more_cpus()) {
      if (error)
        break;
      recipe.set_cpu(cpu);
      error = addVersion(model, session.lastModuleOf(recipe), session.observer());
    }
    return error;
  };
  if (request.format() == Request::WHEEL)
    return exportWheel(addVersions,
                       request.name().empty() ? moduleNameFor(request.recipe().file())
                                              : request.name(),
                       request.path());
  return exportBinary(addVersions,
                      {request.format() == Request::SHARED_LIBRARY, request.weights_file(),
                       request.symbol_prefix()},
                      request.path());
}

WrittenFiles writeFiles(ModuleMaker makeModule, const Request &request, Session &session) {
  if (llvm::Error error = checkOptions(request))
    return error;
  if (llvm::is_contained({Request::OBJECT, Request::SHARED_LIBRARY, Request::WHEEL},
                         request.format()))
    return writeLinked(makeModule, request, session);
  llvm::Expected<OwnedModule> module = makeModule();
  if (!module)
    return module.takeError();
  session.observer().begin("writing " + request.path());
  if (llvm::is_contained({Request::LLVM_IR, Request::ASSEMBLY}, request.format())) {
    if (llvm::Error error = finishLowering(module->get(), session.observer()).takeError())
      return error;
    return exportListing(module->get(), request.format() == Request::ASSEMBLY, request.path());
  }
  auto writeBytecode = [&](raw_ostream &stream) {
    (void)writeBytecodeToFile(module->get(), stream);
  };
  if (llvm::Error error = request.format() == Request::MLIR
                              ? toError(writeWholeFile(request.path(), mlirTextOf(module->get())))
                          : request.format() == Request::BYTECODE
                              ? writeFile(request.path(), writeBytecode)
                              : badInput("a single module cannot be written in that format"))
    return error;
  return std::vector{request.path()};
}

} // namespace

FileContent mlirTextOf(ModuleOp module) {
  return printed([module](raw_ostream &stream) mutable {
    module.print(stream, OpPrintingFlags().assumeVerified().enableDebugInfo());
  });
}

llvm::Expected<records::Exported> exportModule(ModuleMaker makeModule, const Request &request,
                                               Session &session) {
  WrittenFiles files = writeFiles(makeModule, request, session);
  if (!files)
    return files.takeError();
  records::Exported exported;
  exported.mutable_files()->Add(files->begin(), files->end());
  return exported;
}

} // namespace stairwell
