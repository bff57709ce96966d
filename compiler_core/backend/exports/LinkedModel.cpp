#include "compiler_core/backend/exports/LinkedModel.h"

#include "compiler_core/backend/llvm/MachineCode.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/WeightPages.h"

#include <fstream>

using namespace llvm;

namespace stairwell {
namespace {

constexpr StringLiteral weightsObject = "weights.o";

} // namespace

Error LinkedModel::add(mlir::ModuleOp module) {
  Expected<LlvmProgram> program = LlvmProgram::translate(module);
  if (!program)
    return program.takeError();
  if (Error error = joinErrors(program->checkComplete(), toError(linker.failure())))
    return error;
  if (!cInterface) {
    cInterface.emplace(*program->signature(), options.symbolPrefix, options.tag);
    weights.emplace(linker.pathOf(weightsObject),
                    cInterface->internalPrefix() + "stairwellWeights");
  }
  const std::string prefix = cInterface->addVersion(*program);
  for (Weight &weight : program->weights()) {
    GlobalVariable *declared = program->module().getNamedGlobal(weight.symbol);
    declared->setName(prefix + weight.symbol);
    weights->add(declared->getName().str(), weight.bytes->as());
    noteWeightWork(std::ssize(weight.bytes->as()));
  }
  Expected<ObjectFiles> objects = compileInParts(program->module(), program->target(), prefix);
  if (!objects)
    return objects.takeError();
  for (const std::unique_ptr<MemoryBuffer> &object : *objects)
    if (Error error = linker.add([&](raw_ostream &stream) { stream << object->getBuffer(); }))
      return error;
  return Error::success();
}

Error LinkedModel::addWeights() {
  const krnl::Target &target = cInterface->target();
  if (options.weightsName.empty()) {
    linker.addWritten(weightsObject.str());
    return weights->finishAsObject(target);
  }
  return joinErrors(weights->finishAsData(),
                    linker.add([&](raw_ostream &stream) { weights->writeRoom(stream, target); }));
}

Expected<std::string> LinkedModel::link() {
  // The runtime must run on any CPU, to say which one the model needs.
  const krnl::Target baseline =
      cantFail(krnl::Target::create(cInterface->target().triple, "generic"));
  LLVMContext context;
  auto runtime = emitMachineCode(
      *cInterface->buildRuntime(context, options.weightsName.empty() ? nullptr : &*weights,
                                options.weightsName),
      *createTargetMachine(baseline), CodeGenFileType::ObjectFile);
  if (!runtime)
    return runtime.takeError();
  if (Error error = linker.add([&](raw_ostream &stream) { stream << (*runtime)->getBuffer(); }))
    return error;
  if (Error error = addWeights())
    return error;

  SmallVector<StringRef> libraries{"libm.so.6", "libc.so.6"};
  if (cInterface->usesOpenMp)
    libraries.push_back("libomp.so.5");
  auto writeEmpty = [&](raw_ostream &stream) { writeEmptyObject(stream, baseline); };
  for (StringRef library : libraries)
    if (Error error = options.isShared ? linker.need(library, writeEmpty) : Error::success())
      return error;
  return linker.link(options.isShared);
}

FileContent contentOfFile(std::string path, std::optional<WriteFailure> &failure) {
  return [path = std::move(path), &failure](const ByteSink &sink) {
    std::ifstream file(path, std::ios::binary);
    for (std::vector<char> piece(1 << 20); file;)
      sink(
          {piece.data(), static_cast<size_t>(file.read(piece.data(), std::ssize(piece)).gcount())});
    if (file.bad() || !file.eof())
      failure = {path, "it cannot be read back"};
  };
}

} // namespace stairwell
