#include "compiler_core/backend/exports/NativeExport.h"

#include "compiler_core/backend/exports/CInterface.h"
#include "compiler_core/backend/exports/Linker.h"
#include "compiler_core/backend/exports/WeightsObject.h"
#include "compiler_core/backend/llvm/MachineCode.h"
#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace stairwell {
namespace {

Error addCode(Linker &linker, LlvmProgram &program, CInterface &interface) {
  auto runtime = emitMachineCode(*interface.attachRuntime(), *createTargetMachine(program.target()),
                                 CodeGenFileType::ObjectFile);
  if (!runtime)
    return runtime.takeError();
  Expected<ObjectFiles> objects =
      compileInParts(program.module(), program.target(), interface.internalPrefix());
  if (!objects)
    return objects.takeError();
  objects->push_back(std::move(*runtime));
  for (const std::unique_ptr<MemoryBuffer> &object : *objects)
    if (Error error = linker.add([&](raw_ostream &stream) { stream << object->getBuffer(); }))
      return error;
  return Error::success();
}

Expected<FileContent> linkModel(Linker &linker, LlvmProgram &program, CInterface &interface,
                                bool shared) {
  SmallVector<StringRef> libraries{"libm.so.6", "libc.so.6"};
  if (program.usesThreads())
    libraries.push_back("libomp.so.5");
  for (Weight &weight : program.weights()) {
    GlobalVariable *declared = program.module().getNamedGlobal(weight.symbol);
    declared->setName(interface.internalPrefix() + weight.symbol);
    weight.symbol = declared->getName();
  }

  if (Error error = addCode(linker, program, interface))
    return error;
  if (Error error = linker.add([&](raw_ostream &stream) {
        writeWeightsObject(stream, program.weights(), program.target());
      }))
    return error;
  auto writeEmpty = [&](raw_ostream &stream) { writeWeightsObject(stream, {}, program.target()); };
  for (StringRef library : libraries)
    if (Error error = shared ? linker.need(library, writeEmpty) : Error::success())
      return error;
  return linker.link(shared);
}

Expected<std::vector<std::string>> writeBinary(LlvmProgram &program, bool shared, StringRef path,
                                               StringRef prefix) {
  SmallString<128> header = path;
  sys::path::replace_extension(header, ".h");
  if (header == path)
    return badInput("{0} is where the header goes; choose another name, such as model.{1}", path,
                    shared ? "so" : "o");
  if (sys::fs::is_regular_file(header) && !CInterface::isOwnHeader(header))
    return badInput("{0} is where the header goes, but Stairwell did not write that file; move it, "
                    "or choose another name than {1}",
                    header, path);
  if (Error error = program.checkComplete())
    return error;
  CInterface interface(program, prefix);
  Linker linker;
  Expected<FileContent> binary = linkModel(linker, program, interface, shared);
  if (!binary)
    return binary.takeError();
  FileBatch files;
  files.add(path.str(), *binary);
  files.add(std::string(header),
            printed([&](raw_ostream &stream) { interface.writeHeader(stream); }));
  if (Error error = toError(files.commit()))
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
