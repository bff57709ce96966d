#pragma once

#include "compiler_core/support/ir/OpIds.h"

namespace stairwell {

/// Hashes by which the ops of a module are known in another of the same context.
class OpKeys {
public:
  struct Keys {
    /// Its name, attributes and result types.
    uint64_t form;
    /// Also all that is in its regions.
    uint64_t content;
    /// Also the forms of the ops that define its operands.
    uint64_t context;
    /// The ONNX nodes that it came from; 0 for none.
    uint64_t nodes;
    /// How often its results are used, at least 1. Being returned, as by a probe, does not count.
    int64_t uses;
  };

  /// `nodes` is by op id, or empty.
  OpKeys(mlir::ModuleOp module, llvm::ArrayRef<uint64_t> nodes);

  const Keys &operator[](mlir::Operation *op) const { return keys[ids.idOf(op)]; }
  /// The ops that have the name and the nodes of `op`, which is an op of `owner`.
  llvm::ArrayRef<mlir::Operation *> kinOf(mlir::Operation *op, const OpKeys &owner) const;

  const OpIds ids;

private:
  std::vector<Keys> keys;
  llvm::DenseMap<std::pair<mlir::OperationName, uint64_t>, llvm::SmallVector<mlir::Operation *, 1>>
      kin;
};

/// Which ops, blocks and values of one module are which of another.
class OpPairs {
public:
  enum Purpose {
    /// To tell what was edited. The pairs are in order, and have the same numbers of operands,
    /// results, regions and so on; all else may differ. Any such pairing is right.
    Differences,
    /// To find an op again after the compiler has changed the IR. Ops in doubt stay unpaired.
    Identity
  };

  OpPairs(const OpKeys &left, const OpKeys &right, Purpose purpose);

  /// Each goes in either direction, and gives null for what has no counterpart.
  mlir::Operation *operator[](mlir::Operation *op) const { return ops.lookup(op); }
  mlir::Block *operator[](mlir::Block *block) const { return blocks.lookup(block); }
  mlir::Value operator[](mlir::Value value) const;

private:
  void pair(mlir::Operation *first, mlir::Operation *second);
  void pairOpsIn(mlir::Block &first, mlir::Block &second);
  llvm::SmallVector<uint64_t, 4> roundsOf(mlir::Operation *op, const OpKeys &owner) const;

  const OpKeys &left, &right;
  Purpose purpose;
  llvm::DenseMap<mlir::Operation *, mlir::Operation *> ops;
  llvm::DenseMap<mlir::Block *, mlir::Block *> blocks;
};

} // namespace stairwell
