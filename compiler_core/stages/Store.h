#pragma once

#include "compiler_core/records/Store.pb.h"
#include "compiler_core/support/ir/OwnedModule.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"

namespace stairwell {

/// The stages of one opened file, in a folder that several processes share.
///
/// A stage's key is a hash of all that led to it, and its files never change once written, so no
/// locks are needed. Its StoredStage is written last and says that the others are whole. A snapshot
/// is bytecode without weights; each weight is written once, by the stage that made it, and mapped.
class Store {
public:
  explicit Store(std::string folder) : folder(std::move(folder)) {}

  /// Called by `get` for a stage in the middle of a pass that is not there yet.
  std::function<llvm::Error(llvm::StringRef key)> addRewriteStage;

  const std::string &path() const { return folder; }

  /// The key of what follows from the stage `previous` by `cause`.
  static std::string keyOf(llvm::StringRef previous, const google::protobuf::Message &cause);

  /// Null if that stage has not been finished.
  const records::StoredStage *find(llvm::StringRef key);
  llvm::Expected<const records::StoredStage &> get(llvm::StringRef key);
  llvm::Error add(const records::StoredStage &stage);
  /// Adds stages with the keys `prefix-N` as one file, since a log has tens of thousands.
  llvm::Error addSeries(llvm::StringRef prefix, llvm::ArrayRef<records::StoredStage> series);

  /// The stages from the input to `key`.
  llvm::Expected<std::vector<const records::StoredStage *>> chainTo(llvm::StringRef key);

  /// That of the input from which a stage came. Only what decides the input is sure to be its own.
  const records::Recipe &recipeOf(const records::StoredStage &stage);

  /// Further records of a stage, one of each type. `read` is false if there is none.
  bool read(llvm::StringRef key, google::protobuf::Message &record) const;
  llvm::Error write(llvm::StringRef key, const google::protobuf::Message &record) const;

  /// The text of a stage that has no snapshot and is in no other file.
  llvm::Error writeText(llvm::StringRef key, llvm::StringRef text) const;
  llvm::Expected<std::string> readText(llvm::StringRef key) const;

  /// Writes the snapshot of `stage`, and those weights that are not in a file yet, which it adds to
  /// `stage`. From then on the module maps them, and their memory is free.
  llvm::Error writeModule(records::StoredStage &stage, mlir::ModuleOp module);
  /// The same, but those weights are without values when it is read.
  llvm::Error writeWithoutNewWeights(records::StoredStage &stage, mlir::ModuleOp module);
  llvm::Expected<OwnedModule> readModule(llvm::StringRef key);

  /// Gives each weight in `context` that has no bytes those that its key has at a stage.
  llvm::Error bindWeights(llvm::StringRef key, mlir::MLIRContext &context);

private:
  std::string pathOf(llvm::StringRef key, llvm::StringRef extension) const;
  llvm::Error writeSnapshot(llvm::StringRef key, mlir::ModuleOp module) const;
  llvm::Error writeNewWeights(records::StoredStage &stage, mlir::MLIRContext &context);
  llvm::Expected<mlir::AsmResourceBlob> map(const records::StoredWeight &weight);
  bool isMapped(const mlir::AsmResourceBlob &blob) const;

  std::string folder;
  llvm::StringMap<records::StoredStage> stages;
  llvm::StringMap<std::weak_ptr<llvm::MemoryBuffer>> mappings;
};

} // namespace stairwell
