#include "compiler_core/backend/exports/NativeExport.h"

#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace stairwell {
namespace {

/// The file that goes beside `path`. One that Stairwell did not write is never replaced.
Expected<std::string> companionOf(StringRef path, StringRef extension, StringRef role,
                                  bool (*isOwn)(StringRef), bool isShared) {
  SmallString<128> other = path;
  sys::path::replace_extension(other, extension);
  if (other == path)
    return badInput("{0} is where {1}; choose another name, such as model.{2}", path, role,
                    isShared ? "so" : "o");
  if (sys::fs::is_regular_file(other) && !isOwn(other))
    return badInput("{0} is where {1}, but Stairwell did not write that file; move it, or choose "
                    "another name than {2}",
                    other, role, path);
  return std::string(other);
}

/// What onnx-mlir's sessions make of a library's file name. Empty if no symbol can end in it.
std::string tagOf(StringRef path) {
  const StringRef stem = sys::path::stem(path);
  return all_of(stem,
                [](char letter) { return isAlnum(letter) || StringRef("_-.").contains(letter); })
             ? stem.lower()
             : "";
}

} // namespace

WrittenFiles exportListing(mlir::ModuleOp module, bool isAssembly, StringRef path) {
  Expected<LlvmProgram> program = LlvmProgram::translate(module);
  if (!program)
    return program.takeError();
  program->optimize();
  Expected<Listing> listing = isAssembly ? program->assembly() : program->ir();
  if (!listing)
    return listing.takeError();
  if (Error error = writeFile(path, [&](raw_ostream &stream) { stream << listing->text; }))
    return error;
  return std::vector{path.str()};
}

WrittenFiles exportBinary(AddVersions addVersions, const BinaryOptions &options, StringRef path) {
  const StringRef prefix = options.symbolPrefix;
  if (!all_of(prefix, [](char letter) { return isAlnum(letter) || letter == '_'; }) ||
      (!prefix.empty() && isDigit(prefix.front())))
    return badInput("the symbol prefix '{0}' cannot start a C name; use letters, digits and _",
                    prefix);
  std::string header, weights;
  if (Error error =
          companionOf(path, ".h", "the header goes", CInterface::isOwnHeader, options.isShared)
              .moveInto(header))
    return error;
  if (options.hasWeightsFile)
    if (Error error =
            companionOf(path, ".weights", "the weights go", WeightsFile::isOwn, options.isShared)
                .moveInto(weights))
      return error;

  LinkedModel model({options.isShared, prefix.str(), options.isShared ? tagOf(path) : "",
                     sys::path::filename(weights).str()});
  if (Error error = addVersions(model))
    return error;
  Expected<std::string> binary = model.link();
  if (!binary)
    return binary.takeError();

  std::vector written{path.str(), header};
  std::optional<WriteFailure> unread;
  FileBatch files;
  files.add(path.str(), contentOfFile(*binary, unread));
  files.add(header, printed([&](raw_ostream &stream) {
              model.interface().writeHeader(stream, model.options.weightsName);
            }));
  if (options.hasWeightsFile)
    files.add(written.emplace_back(weights), contentOfFile(model.weightsPath(), unread));
  if (Error error = toError(unread ? unread : files.commit()))
    return error;
  return written;
}

} // namespace stairwell
