#include "compiler_core/frontends/FrontEnd.h"

namespace stairwell {
namespace {

/// Upstream's own passes make linalg of it.
struct TosaFrontEnd : FrontEnd {
  TosaFrontEnd() : FrontEnd("tosa", 1) {}

  bool hasWorkIn(const Survey &survey) const override { return survey.hasAnyOf({"tosa"}); }

  void addPasses(PipelineBuilder &passes) const override {
    passes.add("func.func(tosa-infer-shapes)");
    passes.add("func.func(tosa-optional-decompositions)");
    passes.add("tosa-to-scf");
    passes.add("func.func(tosa-to-linalg-named)");
    passes.add("func.func(tosa-to-linalg)");
    passes.add("tosa-to-tensor");
    passes.add("tosa-to-arith{include-apply-rescale=true}");
  }

  llvm::StringRef shapePass() const override { return "tosa-infer-shapes"; }

  ConstantOp constantOp() const override { return {"tosa.const", "values"}; }
};

} // namespace

const FrontEnd &tosaFrontEnd() {
  static const TosaFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
