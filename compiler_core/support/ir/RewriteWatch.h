#pragma once

#include "mlir/IR/PatternMatch.h"

namespace stairwell {

/// One step of a pass: a pattern that applied, a fold, or an op that was erased or replaced.
struct Rewrite {
  /// Counts from 0, over those that are undone later too.
  int64_t serial = 0;
  /// Null unless it is a pattern's.
  const mlir::Pattern *pattern = nullptr;
  /// The pattern's, as C++ spells it, or a word such as "fold".
  llvm::StringRef name;
  mlir::OperationName root;
  /// Of the root, and of the other ops that went with it.
  llvm::ArrayRef<mlir::Location> locations;
  /// A conversion leaves the old ops in place until its end.
  bool isOfConversion = false;

  /// Without namespaces and template arguments.
  std::string shortName() const;
};

/// Hears the rewrites of whatever passes run on this thread while it lives. The passes need not
/// know of it; DriverHooks.cpp tells how.
class RewriteWatch {
public:
  explicit RewriteWatch(mlir::Operation *top);
  RewriteWatch(const RewriteWatch &) = delete;
  RewriteWatch &operator=(const RewriteWatch &) = delete;
  virtual ~RewriteWatch();

  /// Null if there is none.
  static RewriteWatch *current();

  virtual bool allows(const mlir::Pattern &) { return true; }
  /// The IR shows its effect, except for what is deferred.
  virtual void onRewrite(const Rewrite &) {}
  /// All that was said from that serial on is void.
  virtual void onUndo(int64_t /*serial*/) {}
  /// The op counts as replaced, but stays for now. A value may be null, and so may all be missing.
  virtual void onDeferred(mlir::Operation *, mlir::ValueRange) {}
  /// True if its replacement was deferred, so that this is no news.
  virtual bool onErase(mlir::Operation *) { return false; }
  /// See `DraftBody`. Both are null when it ends.
  virtual void onDraft(mlir::Block * /*old*/, mlir::Block * /*draft*/) {}

  mlir::Operation *const top;

protected:
  int64_t nextSerial = 0;

private:
  friend class RewriteStep;
  friend struct DriverHooks;

  RewriteWatch *outer;
  /// What happens inside a rewrite is part of it.
  bool isInsideRewrite = false;
  llvm::SmallVector<mlir::Location> locations;
  /// It has folded, and its driver has yet to replace it.
  mlir::Operation *folded = nullptr;
};

/// Makes what a pass does while this lives one rewrite, for a pass that has no patterns.
class RewriteStep {
public:
  /// `name` must outlive it.
  RewriteStep(llvm::StringRef name, mlir::Operation *root);
  RewriteStep(const RewriteStep &) = delete;
  RewriteStep &operator=(const RewriteStep &) = delete;
  ~RewriteStep();

  /// It has changed nothing.
  void cancel() { name = {}; }
  /// The root will be replaced by these when the pass ends.
  void deferReplacement(mlir::Operation *op, mlir::ValueRange values);

private:
  RewriteWatch *watch;
  llvm::StringRef name;
  mlir::OperationName root;
};

/// For a pass that builds a function's new body beside the old one. While this lives, the IR after
/// a rewrite is the new code so far, and then the old ops that it does not replace yet.
class DraftBody {
public:
  DraftBody(mlir::Block &old, mlir::Block &draft);
  DraftBody(const DraftBody &) = delete;
  DraftBody &operator=(const DraftBody &) = delete;
  ~DraftBody();
};

} // namespace stairwell
