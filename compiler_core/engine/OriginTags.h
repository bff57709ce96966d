#pragma once

#include "compiler_core/records/Store.pb.h"
#include "compiler_core/support/ir/OpIds.h"

#include "llvm/ADT/StringSet.h"

#include <optional>

namespace stairwell {

/// Finds out which ops a pass makes from which.
///
/// Before the pass, each op's location is wrapped in a tag that holds the op's id. Passes copy and
/// fuse locations as they always do, so afterwards the tags in an op's location name its parents.
/// Tags are then taken off, which keeps locations as small as they would be without lineage.
class OriginTags {
public:
  /// Tags every op.
  explicit OriginTags(mlir::ModuleOp module);

  /// Whether the module differs from what was tagged. If not, the tags serve the next pass too.
  bool moduleChanged() const;

  /// Takes the tags off. Call it once.
  records::Origins collect() { return collectFrom(module); }
  /// The same for the module, or for any number of copies that were made of it while it had tags.
  records::Origins collectFrom(mlir::ModuleOp changed);

private:
  /// The op may have been erased since, so its address is only ever compared.
  struct TaggedOp {
    const mlir::Operation *address;
    size_t hash;
    mlir::Location location;
  };

  llvm::SmallVector<int32_t, 2> parentsOfUntagged(mlir::Operation *op);
  void findOutlined(const OpIds &ids, records::Origins &origins) const;

  mlir::ModuleOp module;
  std::vector<TaggedOp> tagged;
  llvm::StringSet<> symbols;
  size_t fingerprint;
  /// Both are filled when the first op without a tag turns up.
  llvm::DenseMap<const mlir::Operation *, int32_t> idOfAddress;
  llvm::DenseMap<mlir::Location, int32_t> firstOpAt;
};

} // namespace stairwell
