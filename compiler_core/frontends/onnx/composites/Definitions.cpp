#include "compiler_core/frontends/onnx/composites/Definitions.h"

#include "compiler_core/frontends/onnx/composites/Expansion.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

using namespace mlir;

namespace stairwell::onnx {

void defineAttention(DefinitionTable &table);
void defineIndexing(DefinitionTable &table);
void defineLinearAlgebra(DefinitionTable &table);
void defineMicrosoftAttentionLayers(DefinitionTable &table);
void defineMicrosoftBlockWeights(DefinitionTable &table);
void defineMicrosoftFusedLayers(DefinitionTable &table);
void defineMicrosoftQuantizedLayers(DefinitionTable &table);
void defineNormalizations(DefinitionTable &table);
void definePointSampling(DefinitionTable &table);
void defineQuantization(DefinitionTable &table);
void defineRandom(DefinitionTable &table);
void defineRearrangements(DefinitionTable &table);
void defineRecurrences(DefinitionTable &table);
void defineReductions(DefinitionTable &table);
void defineResize(DefinitionTable &table);
void defineSequences(DefinitionTable &table);
void defineSignals(DefinitionTable &table);

namespace {

Definition definitionOf(Operation *op) {
  static const DefinitionTable table = [] {
    DefinitionTable all;
    for (auto define :
         {defineAttention, defineIndexing, defineLinearAlgebra, defineMicrosoftAttentionLayers,
          defineMicrosoftBlockWeights, defineMicrosoftFusedLayers, defineMicrosoftQuantizedLayers,
          defineNormalizations, definePointSampling, defineQuantization, defineRandom,
          defineRearrangements, defineRecurrences, defineReductions, defineResize, defineSequences,
          defineSignals})
      define(all);
    return all;
  }();
  auto found =
      isa_and_present<OnnxDialect>(op->getDialect()) ? table.find(OpName::of(op)) : table.end();
  return found == table.end() ? nullptr : found->second;
}

/// Definitions multiply attributes with each other and with sizes, which must not wrap around.
bool checkMagnitudes(Expansion &e) {
  auto isModest = [](int64_t value) { return llvm::isInt<32>(value); };
  return llvm::all_of(e.composite->getName().getAttributeNames(), [&](StringRef name) {
    return name == "seed" || name == "ignore_index" ||
           e.check(isModest(e.intOf(name)) &&
                       llvm::all_of(integersAttribute(e.composite, name), isModest),
                   name + " does not fit in 32 bits");
  });
}

/// A composite's definition, built in front of it, and erased again unless it is kept.
class Trial {
public:
  Trial(Operation *composite, Shapes &shapes)
      : expansion(shapes, composite), previous(composite->getPrevNode()) {
    if (shapes.knowsOperands(composite) && checkMagnitudes(expansion))
      llvm::append_range(results, definitionOf(composite)(expansion));
    results.resize(composite->getNumResults());
  }

  ~Trial() {
    while (!kept && expansion.composite->getPrevNode() != previous)
      eraseInferred(expansion.composite->getPrevNode(), expansion.shapes);
  }

  bool failed() const { return expansion.failed(); }

  bool isComplete() {
    return llvm::all_of(expansion.composite->getResults(), [&](OpResult result) {
      return isAbsent(result) || expansion.shapes.hasRank(results[result.getResultNumber()]);
    });
  }

  void keep() {
    kept = true;
    for (auto [result, value] : llvm::zip(expansion.composite->getResults(), results))
      if (isAbsent(result))
        value = result.use_empty() ? Value() : expansion.none();
    for (auto [result, value] : llvm::zip(expansion.composite->getResults(), results))
      if (value)
        replaceInferred(result, value, expansion.shapes);
    eraseInferred(expansion.composite, expansion.shapes);
  }

  SmallVector<Value> results;

private:
  Expansion expansion;
  Operation *previous;
  bool kept = false;
};

} // namespace

void replaceInferred(Value from, Value to, Shapes &shapes) {
  shapes.notifyReplaced(from, to);
  from.replaceAllUsesWith(to);
}

void eraseInferred(Operation *root, Shapes &shapes) {
  root->walk([&](Block *block) {
    for (Value argument : block->getArguments())
      shapes.notifyReplaced(argument, {});
  });
  root->walk([&](Operation *op) {
    for (Value result : op->getResults())
      shapes.notifyReplaced(result, {});
  });
  root->erase();
}

bool isComposite(Operation *op) { return definitionOf(op) != nullptr; }

LogicalResult inferFromDefinition(Operation *composite, Shapes &shapes) {
  Trial trial(composite, shapes);
  if (trial.failed() || !trial.isComplete())
    return failure(trial.failed());
  // Other sizes may be read from the definition's own values, which are about to go.
  auto outlivesTrial = [&](Size size) {
    return !size.dependsOnData() || llvm::any_of(composite->getOperands(), [&](Value operand) {
      return llvm::is_contained(shapes.shapeOf(operand), size);
    });
  };
  for (auto [result, value] : llvm::zip(composite->getResults(), trial.results)) {
    if (isAbsent(result))
      continue;
    Shape shape(shapes.shapeOf(value));
    for (auto [axis, size] : llvm::enumerate(shape))
      if (!outlivesTrial(size))
        size = shapes.runTimeSize(result, axis);
    (void)shapes.set(result, shape, shapes.elementTypeOf(value));
    if (auto contents = shapes.contentsOf(value);
        contents && llvm::all_of(*contents, outlivesTrial))
      shapes.setContents(result, *contents);
  }
  return success();
}

FailureOr<bool> decompose(Operation *composite, Shapes &shapes) {
  Trial trial(composite, shapes);
  if (trial.failed())
    return failure();
  if (!trial.isComplete())
    return false;
  trial.keep();
  return true;
}

} // namespace stairwell::onnx
