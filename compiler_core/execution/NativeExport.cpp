#include "compiler_core/execution/NativeExport.h"

#include "compiler_core/execution/CInterface.h"
#include "compiler_core/execution/Linker.h"
#include "compiler_core/execution/MachineCode.h"
#include "compiler_core/import/Files.h"

#include "llvm/IR/Constants.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace stairwell {
namespace {

/// LLVM holds a few copies of the data that it emits, so weights go through it in batches.
constexpr size_t weightBatchBytes = size_t(16) << 20;

/// Past this, x86-64's weights go where they cannot push other data out of a 32-bit offset's reach.
constexpr size_t mostNearWeightBytes = size_t(1) << 30;

/// An object file that defines the weights' symbols as raw bytes.
Expected<std::unique_ptr<MemoryBuffer>> weightsObject(ArrayRef<Weight> weights, bool far,
                                                      TargetMachine &machine) {
  LLVMContext context;
  Module module("weights", context);
  module.setTargetTriple(machine.getTargetTriple());
  module.setDataLayout(machine.createDataLayout());
  for (const Weight &weight : weights) {
    Constant *bytes = ConstantDataArray::get(context, weight.bytes->as<uint8_t>());
    auto *global = new GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                                      GlobalValue::ExternalLinkage, bytes, weight.symbol);
    global->setVisibility(GlobalValue::HiddenVisibility);
    global->setAlignment(Align(64));
    if (far)
      global->setCodeModel(CodeModel::Large);
  }
  return emitMachineCode(module, machine, CodeGenFileType::ObjectFile);
}

Error addObject(Linker &linker, Expected<std::unique_ptr<MemoryBuffer>> object) {
  return object ? linker.add(**object) : object.takeError();
}

Error addWeights(Linker &linker, ArrayRef<Weight> weights, TargetMachine &machine) {
  size_t total = 0;
  while (!weights.empty()) {
    size_t count = 0, batchEnd = total + weightBatchBytes;
    while (count < weights.size() && total < batchEnd)
      total += weights[count++].bytes->as().size();
    bool far = total > mostNearWeightBytes;
    if (Error error = addObject(linker, weightsObject(weights.take_front(count), far, machine)))
      return error;
    weights = weights.drop_front(count);
  }
  return Error::success();
}

Error addLibraries(Linker &linker, bool usesThreads, TargetMachine &machine) {
  auto empty = weightsObject({}, /*far=*/false, machine);
  if (!empty)
    return empty.takeError();
  for (StringRef library : {"libomp.so.5", "libm.so.6", "libc.so.6"})
    if (usesThreads || !library.contains("omp"))
      if (Error error = linker.need(library, **empty))
        return error;
  return Error::success();
}

Error linkModel(LlvmProgram &program, CInterface &interface, StringRef path, bool shared) {
  bool usesThreads = program.usesThreads();
  std::unique_ptr<TargetMachine> machine = createTargetMachine(program.target());
  for (Weight &weight : program.weights()) {
    GlobalVariable *declared = program.module().getNamedGlobal(weight.symbol);
    declared->setName(interface.internalPrefix() + weight.symbol);
    weight.symbol = declared->getName();
  }

  Linker linker;
  if (Error error = addObject(linker, emitMachineCode(*interface.attachRuntime(), *machine,
                                                      CodeGenFileType::ObjectFile)))
    return error;
  Expected<ObjectFiles> parts =
      compileInParts(program.module(), program.target(), interface.internalPrefix());
  if (!parts)
    return parts.takeError();
  for (const std::unique_ptr<MemoryBuffer> &part : *parts)
    if (Error error = linker.add(*part))
      return error;
  if (Error error = addWeights(linker, program.weights(), *machine))
    return error;
  if (Error error = shared ? addLibraries(linker, usesThreads, *machine) : Error::success())
    return error;
  return linker.link(path, shared);
}

Expected<std::vector<std::string>> writeBinary(LlvmProgram &program, bool shared, StringRef path,
                                               StringRef prefix) {
  SmallString<128> header = path;
  sys::path::replace_extension(header, ".h");
  if (header == path)
    return badInput("{0} is where the header goes; choose another name, such as model.{1}", path,
                    shared ? "so" : "o");
  if (Error error = program.checkComplete())
    return error;
  CInterface interface(program, prefix);
  if (Error error = linkModel(program, interface, path, shared))
    return error;
  if (Error error = writeFile(header, [&](raw_ostream &stream) { interface.writeHeader(stream); }))
    return error;
  return std::vector{path.str(), std::string(header)};
}

Expected<std::vector<std::string>> writeListing(Expected<Listing> listing, StringRef path) {
  if (!listing)
    return listing.takeError();
  if (Error error = writeFile(path, [&](raw_ostream &stream) { stream << listing->text; }))
    return error;
  return std::vector{path.str()};
}

} // namespace

Expected<std::vector<std::string>> exportNative(mlir::ModuleOp module, NativeFormat format,
                                                StringRef path, StringRef symbolPrefix) {
  if (!all_of(symbolPrefix, [](char letter) { return isAlnum(letter) || letter == '_'; }) ||
      (!symbolPrefix.empty() && isDigit(symbolPrefix.front())))
    return badInput("the symbol prefix '{0}' cannot start a C name; use letters, digits and _",
                    symbolPrefix);
  Expected<LlvmProgram> program = LlvmProgram::translate(module);
  if (!program)
    return program.takeError();
  if (format == NativeFormat::Object || format == NativeFormat::SharedLibrary)
    return writeBinary(*program, format == NativeFormat::SharedLibrary, path, symbolPrefix);
  program->optimize();
  return writeListing(format == NativeFormat::LlvmIr ? program->ir() : program->assembly(), path);
}

} // namespace stairwell
