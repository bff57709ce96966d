// How a RewriteWatch hears any pass. MLIR's `apply-pattern` action tells that a pattern is tried,
// but not whether it applied, and a fold is no action; only a listener hears those, and a pass
// makes its own drivers. Comparing the IR after each attempt would take quadratic time.
//
// So the few functions of MLIR that every driver calls are defined here too. The dynamic linker
// prefers a program's definitions to a library's, and each of these calls the library's own.

#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Rewrite/PatternApplicator.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/Support/SaveAndRestore.h"

#include <dlfcn.h>

using namespace mlir;

namespace {

/// MLIR's definition of the function that calls this.
[[gnu::noinline]] void *shadowedFunction() {
  Dl_info caller{};
  dladdr(__builtin_return_address(0), &caller);
  return dlsym(RTLD_NEXT, caller.dli_sname);
}

} // namespace

/// Declares `original`, which takes the object first.
#define DECLARE_ORIGINAL(...)                                                                      \
  static auto *const original =                                                                    \
      reinterpret_cast<std::add_pointer_t<__VA_ARGS__>>(shadowedFunction())

namespace stairwell {

struct DriverHooks {
  using CanApply = function_ref<bool(const Pattern &)>;
  using OnFailure = function_ref<void(const Pattern &)>;
  using OnSuccess = function_ref<LogicalResult(const Pattern &)>;

  /// Null unless what happens now is a rewrite of its own.
  static RewriteWatch *idleWatch() {
    RewriteWatch *watch = RewriteWatch::current();
    return watch && !watch->isInsideRewrite ? watch : nullptr;
  }

  static LogicalResult match(Operation *op, bool isConversion, CanApply canApply,
                             OnFailure onFailure, OnSuccess onSuccess,
                             function_ref<LogicalResult(CanApply, OnFailure, OnSuccess)> original) {
    RewriteWatch *watch = idleWatch();
    if (!watch)
      return original(canApply, onFailure, onSuccess);
    // A pattern may erase its op.
    OperationName root = op->getName();
    Location location = op->getLoc();
    int64_t first = watch->nextSerial;
    watch->folded = nullptr;
    llvm::SaveAndRestore inside(watch->isInsideRewrite, true);
    auto before = [&](const Pattern &pattern) {
      watch->locations.assign({location});
      return watch->allows(pattern) && (!canApply || canApply(pattern));
    };
    auto afterFailure = [&](const Pattern &pattern) {
      watch->onUndo(first);
      if (onFailure)
        onFailure(pattern);
    };
    auto afterSuccess = [&](const Pattern &pattern) {
      watch->onRewrite({watch->nextSerial++, &pattern, pattern.getDebugName(), root,
                        watch->locations, isConversion});
      // A conversion goes on to convert the new ops, and may then undo it all.
      llvm::SaveAndRestore outside(watch->isInsideRewrite, false);
      return onSuccess ? onSuccess(pattern) : success();
    };
    return original(before, afterFailure, afterSuccess);
  }

  static LogicalResult fold(Operation *op, const SmallVectorImpl<OpFoldResult> &results,
                            function_ref<LogicalResult()> original) {
    RewriteWatch *watch = idleWatch();
    // Folding a constant only reads it.
    if (!watch || op->hasTrait<OpTrait::ConstantLike>())
      return original();
    RewriteStep step("fold", op);
    LogicalResult result = original();
    if (succeeded(result) && !results.empty())
      watch->folded = op;
    // One with no users is being built.
    if (failed(result) || !results.empty() || (op->getNumResults() > 0 && op->use_empty()))
      step.cancel();
    return result;
  }

  /// `change` erases the op, or replaces it; `what` says which.
  static void remove(Operation *op, StringRef what, function_ref<void()> change) {
    RewriteWatch *watch = RewriteWatch::current();
    if (!watch)
      return change();
    if (watch->isInsideRewrite) {
      watch->locations.push_back(op->getLoc());
      return change();
    }
    if (watch->folded == op)
      what = "fold";
    else if (op->hasTrait<OpTrait::ConstantLike>() && what != "erase")
      what = "merge constants";
    RewriteStep step(what, op);
    // These are a conversion's own bookkeeping.
    if (!watch->top->isAncestor(op) || isa<UnrealizedConversionCastOp>(op))
      step.cancel();
    change();
  }

  static void erase(Operation *op, function_ref<void()> original) {
    RewriteWatch *watch = RewriteWatch::current();
    if (!watch || !watch->onErase(op))
      return remove(op, "erase", original);
    llvm::SaveAndRestore inside(watch->isInsideRewrite, true);
    original();
  }

  static void defer(Operation *op, ValueRange values, bool isDeferred, StringRef what,
                    function_ref<void()> original) {
    remove(op, what, [&] {
      if (RewriteWatch *watch = RewriteWatch::current(); watch && isDeferred)
        watch->onDeferred(op, values);
      original();
    });
  }
};

} // namespace stairwell

using stairwell::DriverHooks;

/// The build asks for this symbol, which brings this file into each program.
extern "C" const bool stairwellDriverHooks = true;

LogicalResult PatternApplicator::matchAndRewrite(Operation *op, PatternRewriter &rewriter,
                                                 DriverHooks::CanApply canApply,
                                                 DriverHooks::OnFailure onFailure,
                                                 DriverHooks::OnSuccess onSuccess) {
  DECLARE_ORIGINAL(LogicalResult(PatternApplicator *, Operation *, PatternRewriter &,
                                 DriverHooks::CanApply, DriverHooks::OnFailure,
                                 DriverHooks::OnSuccess));
  return DriverHooks::match(
      op, rewriter.canRecoverFromRewriteFailure(), canApply, onFailure, onSuccess,
      [&](auto... callbacks) { return original(this, op, rewriter, callbacks...); });
}

LogicalResult Operation::fold(ArrayRef<Attribute> operands,
                              SmallVectorImpl<OpFoldResult> &results) {
  DECLARE_ORIGINAL(
      LogicalResult(Operation *, ArrayRef<Attribute>, SmallVectorImpl<OpFoldResult> &));
  return DriverHooks::fold(this, results, [&] { return original(this, operands, results); });
}

LogicalResult Operation::fold(SmallVectorImpl<OpFoldResult> &results) {
  DECLARE_ORIGINAL(LogicalResult(Operation *, SmallVectorImpl<OpFoldResult> &));
  return DriverHooks::fold(this, results, [&] { return original(this, results); });
}

// Each op of a script is one rewrite, unless it only runs others.
DiagnosedSilenceableFailure transform::TransformState::applyTransform(TransformOpInterface op) {
  DECLARE_ORIGINAL(DiagnosedSilenceableFailure(TransformState *, TransformOpInterface));
  auto runsOthers = [](Region &region) { return !region.getOps<TransformOpInterface>().empty(); };
  std::optional<stairwell::RewriteStep> step;
  if (!isa<CallOpInterface>(*op) && llvm::none_of(op->getRegions(), runsOthers))
    step.emplace(op->getName().getStringRef(), op);
  return original(this, op);
}

void RewriterBase::eraseOp(Operation *op) {
  DECLARE_ORIGINAL(void(RewriterBase *, Operation *));
  DriverHooks::erase(op, [&] { original(this, op); });
}

void RewriterBase::replaceOp(Operation *op, ValueRange newValues) {
  DECLARE_ORIGINAL(void(RewriterBase *, Operation *, ValueRange));
  DriverHooks::remove(op, "replace", [&] { original(this, op, newValues); });
}

void RewriterBase::replaceOp(Operation *op, Operation *newOp) {
  DECLARE_ORIGINAL(void(RewriterBase *, Operation *, Operation *));
  DriverHooks::remove(op, "replace", [&] { original(this, op, newOp); });
}

// CSE replaces ops as it finds them, and erases them all at its end.
void RewriterBase::replaceAllOpUsesWith(Operation *from, ValueRange to) {
  DECLARE_ORIGINAL(void(RewriterBase *, Operation *, ValueRange));
  DriverHooks::defer(from, {}, DriverHooks::idleWatch(), "replace",
                     [&] { original(this, from, to); });
}

void ConversionPatternRewriter::eraseOp(Operation *op) {
  DECLARE_ORIGINAL(void(ConversionPatternRewriter *, Operation *));
  DriverHooks::defer(op, {}, getConfig().allowPatternRollback, "erase",
                     [&] { original(this, op); });
}

void ConversionPatternRewriter::replaceOp(Operation *op, ValueRange newValues) {
  DECLARE_ORIGINAL(void(ConversionPatternRewriter *, Operation *, ValueRange));
  DriverHooks::defer(op, newValues, getConfig().allowPatternRollback, "replace",
                     [&] { original(this, op, newValues); });
}

void ConversionPatternRewriter::replaceOp(Operation *op, Operation *newOp) {
  replaceOp(op, newOp->getResults());
}
