#pragma once

#include "compiler_core/support/ir/OwnedModule.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/Error.h"

#include "compiler_core/records/Diagnostic.pb.h"
#include "compiler_core/records/Stage.pb.h"
#include <string>
#include <vector>

namespace stairwell {

/// A stretch of a file between `// -----` lines that holds more than comments.
struct MlirPart {
  /// Its first line in the file, from 1.
  unsigned line = 1;
  /// The functions with a body that it defines, public ones first. Empty for bytecode.
  std::vector<std::string> functions;
  std::string contents;

  /// After blank lines, so that its lines have their numbers in the file.
  std::string contentsInPlace() const { return std::string(line - 1, '\n') + contents; }
};

/// MLIR as people have it: bytecode, or the text of today, of 2020 or of onnx-mlir.
class MlirFile {
public:
  static llvm::Expected<MlirFile> read(llvm::StringRef path);

  /// For text that is not on disk, such as an edit or a dump. Locations name `name`.
  static llvm::Expected<MlirFile> fromContents(llvm::StringRef contents, llvm::StringRef name);

  /// At least one.
  llvm::ArrayRef<MlirPart> parts() const { return allParts; }

  /// The part that defines `function`; the first part when no function is asked for. The error
  /// lists the functions that there are.
  llvm::Expected<size_t> partOf(llvm::StringRef function) const;
  /// The part that a recipe names, by its number or by its function.
  llvm::Expected<size_t> choosePart(const records::Recipe &recipe) const;
  /// Says that a part was opened, and what else the file offers. `functions` are those of that
  /// part, if they are known better than from its text.
  void describe(size_t part, records::Opened &opened,
                std::optional<std::vector<std::string>> functions = {}) const;

  bool isBytecode() const;
  /// The command of the first RUN line.
  const std::string &runLine() const { return firstCommand; }

  /// The passes of the first RUN line in MLIR's pipeline syntax, with no `builtin.module(...)`
  /// around them; empty when there are none. Passes must have been registered.
  std::string runLinePipeline() const;

  /// The verified module of one part, in today's spelling, with the file's lines as locations.
  /// On failure it is null, and `context`'s diagnostic handlers have had an error with file, line
  /// and column. Makes `context` accept unknown dialects. A crash reproducer's pipeline is put in
  /// `savedPipeline`.
  mlir::OwningOpRef<mlir::ModuleOp> parse(mlir::MLIRContext &context, size_t part = 0,
                                          std::string *savedPipeline = nullptr) const;

private:
  std::string name;
  std::vector<MlirPart> allParts;
  std::string firstCommand;
};

/// Whether an error of `MlirFile::parse` says that the file is likely of another version of MLIR.
bool blamesAnotherVersion(const records::Diagnostic &error);

/// Parses MLIR text that is not on disk. Diagnostics have lines but no file.
llvm::Expected<OwnedModule> parseText(llvm::StringRef text);

/// The functions with a body that a user can choose to run: the public ones, or all if none is.
std::vector<std::string> entryFunctions(mlir::ModuleOp module);

/// Erases every function that `function` does not use, and makes the others private, so that it is
/// the only entry. The error lists the functions that there are.
llvm::Error keepOnlyFunction(mlir::ModuleOp module, llvm::StringRef function);

/// An error that says why the module cannot run if it has constants whose values were elided.
llvm::Error checkWeightsPresent(mlir::ModuleOp module);

} // namespace stairwell
