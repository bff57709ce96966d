#include "compiler_core/frontends/foreign/text/Locations.h"
#include "compiler_core/frontends/linalg/Signless.h"
#include "compiler_core/frontends/stablehlo/Converter.h"
#include "compiler_core/frontends/stablehlo/to_linalg/HiddenOps.h"
#include "compiler_core/frontends/stablehlo/to_linalg/Preparation.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_STABLEHLOTOLINALG
#define GEN_PASS_DEF_STABLEHLOTOLINALG
#include "compiler_core/frontends/stablehlo/to_linalg/Pass.h.inc"

namespace {

/// Locations hold tags that cannot be printed, so the converter gets a line number for each.
class NumberedLocations {
public:
  explicit NumberedLocations(ModuleOp module) : originals{module.getLoc()} {
    module->walk([&](Operation *op) {
      originals.push_back(op->getLoc());
      op->setLoc(FileLineColLoc::get(op->getContext(), file, originals.size() - 1, 1));
      for (Region &region : op->getRegions())
        for (BlockArgument argument : region.getArguments())
          argument.setLoc(op->getLoc());
    });
  }

  Location at(size_t line) const { return originals[line < originals.size() ? line : 0]; }

  void restoreIn(ModuleOp converted) const {
    AttrTypeReplacer replacer;
    replacer.addReplacement([&](FileLineColRange place) {
      return std::pair<Attribute, WalkResult>(
          at(place.getFilename() == file ? place.getStartLine() : 0), WalkResult::skip());
    });
    replacer.recursivelyReplaceElementsIn(converted, /*replaceAttrs=*/false, /*replaceLocs=*/true);
  }

private:
  static constexpr StringLiteral file = "op";
  std::vector<Location> originals;
};

/// The reason is that of an op which the converter has left, if the parser stumbles over one.
llvm::Expected<OwningOpRef<ModuleOp>> parseConverted(StringRef text, MLIRContext &context) {
  const Sketch sketch = Sketch::of(text);
  for (const Sketch::Op &op : sketch.ops)
    if (isStablehlo(op.name)) {
      records::Diagnostic left =
          makeDiagnostic(records::Diagnostic::ERROR,
                         "StableHLO's passes have no lowering for '" + op.name + "' in this form");
      for (const SourcePlace &place : LocationReader(sketch).placesOf(op))
        left.set_line(place.line);
      return llvm::make_error<DiagnosedError>(std::vector{left});
    }
  DiagnosticCollector diagnostics(context);
  OwningOpRef<ModuleOp> module = parseSourceString<ModuleOp>(text, &context);
  if (!module)
    return badInput("the result of StableHLO's passes cannot be read: {0}",
                    toDiagnostics(diagnostics.takeError("")).front().message());
  return module;
}

/// LLVM leaves the result undefined where it does not fit.
void saturate(Operation *cast) {
  const bool isSigned = isa<arith::FPToSIOp>(cast);
  Value from = cast->getOperand(0), plain = cast->getResult(0);
  if (!plain.getType().isInteger())
    return;
  ImplicitLocOpBuilder builder(cast->getLoc(), cast->getBlock(), std::next(cast->getIterator()));
  auto uses = llvm::to_vector(llvm::make_pointer_range(plain.getUses()));
  const unsigned width = plain.getType().getIntOrFloatBitWidth();
  Value result = plain;
  auto replaceIf = [&](arith::CmpFPredicate predicate, double bound, const APInt &replacement) {
    Value limit = arith::ConstantOp::create(builder, builder.getFloatAttr(from.getType(), bound));
    Value applies = arith::CmpFOp::create(builder, predicate, from, limit);
    result = arith::SelectOp::create(
        builder, applies, arith::ConstantIntOp::create(builder, plain.getType(), replacement),
        result);
  };
  const double end = std::ldexp(1.0, static_cast<int>(width - isSigned));
  replaceIf(arith::CmpFPredicate::OGE, end,
            isSigned ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width));
  replaceIf(arith::CmpFPredicate::OLE, isSigned ? -end : 0,
            isSigned ? APInt::getSignedMinValue(width) : APInt::getZero(width));
  replaceIf(arith::CmpFPredicate::UNO, 0, APInt::getZero(width));
  for (OpOperand *use : uses)
    use->set(result);
}

struct StablehloToLinalgPass : impl::StablehloToLinalgBase<StablehloToLinalgPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!module.walk([](Operation *op) { return WalkResult(failure(isStablehlo(op))); })
             .wasInterrupted())
      return;
    OwningOpRef<ModuleOp> sent = module.clone(), converted;
    if (failed(stablehlo::prepareForConverter(*sent)))
      return signalPassFailure();
    sent.get()->setDiscardableAttrs(ArrayRef<NamedAttribute>());
    for (func::FuncOp function : sent->getOps<func::FuncOp>()) {
      function.removeArgAttrsAttr();
      function.removeResAttrsAttr();
    }
    const stablehlo::HiddenOps hidden(*sent);
    const NumberedLocations locations(*sent);
    std::string text;
    llvm::raw_string_ostream stream(text);
    sent->print(stream, OpPrintingFlags().printGenericOpForm().enableDebugInfo());
    if (llvm::Error error = Converter::convert(text, Converter::ToLinalg, [&](StringRef result) {
          return parseConverted(result, getContext()).moveInto(converted);
        })) {
      const records::Diagnostic complaint = toDiagnostics(std::move(error)).front();
      emitError(locations.at(complaint.line())) << complaint.message();
      return signalPassFailure();
    }
    locations.restoreIn(*converted);
    makeSignless(*converted);
    hidden.restoreIn(*converted);
    converted->walk([](Operation *op) {
      if (isa<arith::FPToSIOp, arith::FPToUIOp>(op))
        saturate(op);
    });
    keepSignatures(*converted);
    module.getBodyRegion().takeBody(converted->getBodyRegion());
  }

  void keepSignatures(ModuleOp converted) {
    const SymbolTable originals(getOperation());
    for (func::FuncOp function : converted.getOps<func::FuncOp>())
      if (auto original = originals.lookup<func::FuncOp>(function.getName())) {
        markUnsigned(original);
        function.setArgAttrsAttr(original.getArgAttrsAttr());
        function.setResAttrsAttr(original.getResAttrsAttr());
      }
  }
};

} // namespace
} // namespace stairwell
