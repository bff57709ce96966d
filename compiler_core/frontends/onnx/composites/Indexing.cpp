#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Window.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

/// For each element of a matrix, how far it is above the main diagonal.
Expr diagonalsOf(const Expr &x, Expansion &e) {
  return e.iota(x.size(-1)) - e.iota(x.size(-2)).unsqueeze(1);
}

Exprs triangle(Expansion &e) {
  Expr x = e.input(0);
  if (!e.checkRank(x, "the input", 2, INT64_MAX))
    return {};
  Expr edge = e.input(1) ? e.input(1).reshape({}) : e.integer(0);
  return {(e.flag("upper") ? diagonalsOf(x, e) >= edge : diagonalsOf(x, e) <= edge).choose(x, 0)};
}

Exprs eyeLike(Expansion &e) {
  Expr x = e.input(0);
  if (!e.checkRank(x, "the input", 2, 2))
    return {};
  return {equal(diagonalsOf(x, e), Size(e.intOf("k"))).cast(e.typeOr("dtype", x.type()))};
}

Exprs oneHot(Expansion &e) {
  Expr indices = e.input(0).cast(e.i64), values = e.input(2).reshape({2});
  int64_t axis = e.axisIn(e.intOf("axis"), indices.rank() + 1);
  Size depth = e.single(e.input(1));
  Expr positions = (indices < 0).choose(indices + depth, indices).unsqueeze(axis);
  Expr isHot = equal(positions, e.iota(depth).along(axis, indices.rank() + 1));
  return {isHot.choose(values.at(0, 1), values.at(0, 0))};
}

/// Where a vector is not zero.
Expr positionsOf(const Expr &vector) {
  Expr found = vector.apply("NonZero");
  return found.reshape(found.size(1));
}

Exprs compress(Expansion &e) {
  Expr x = e.input(0);
  if (!e.checkRank(e.input(1), "the condition", 1, 1))
    return {};
  return {(e.optionalInt("axis") ? x : x.reshape(x.count()))
              .gather(positionsOf(e.input(1)), e.intOf("axis"))};
}

Exprs reverseSequence(Expansion &e) {
  Expr x = e.input(0);
  int64_t time = e.axisIn(e.intOf("time_axis"), x.rank()),
          batch = e.axisIn(e.intOf("batch_axis"), x.rank());
  if (!e.check(time != batch, "time_axis and batch_axis are the same"))
    return {};
  Expr steps = e.iota(x.size(time)).along(time, x.rank());
  Expr lengths = e.input(1).reshape(x.size(batch)).along(batch, x.rank());
  e.requireEach((lengths >= 0) & (lengths <= x.size(time)), "a sequence's length is out of range");
  Expr source = (steps < lengths).choose(lengths - 1 - steps, steps);
  return {x.apply("GatherElements", {source.expand(x.shape())}, e.intAttr("axis", time))};
}

Exprs tensorScatter(Expansion &e) {
  Expr cache = e.input(0), update = e.input(1);
  int64_t axis = e.axisIn(e.intOf("axis"), cache.rank());
  if (!e.requireShape(update, "the update",
                      join({cache.sizes(0, axis), update.size(axis), cache.sizes(axis + 1)})) ||
      !e.requireShape(e.input(2), "write_indices", cache.size(0)) ||
      !e.check(axis != 0, "axis cannot be that of the batch"))
    return {};
  Expr positions = e.iota(update.size(axis)).along(axis, cache.rank());
  if (Expr starts = e.input(2)) {
    e.requireEach(starts >= 0, "a write index is negative");
    positions = positions + starts.along(0, cache.rank());
  }
  if (e.choice("mode", {"linear", "circular"}) == "circular")
    positions = positions.apply("Mod", {cache.size(axis)});
  return {cache.apply("ScatterElements", {positions.expand(update.shape()), update},
                      e.intAttr("axis", axis))};
}

Exprs maxUnpool(Expansion &e) {
  Expr x = e.input(0);
  auto kernel = integersAttribute(e.composite, "kernel_shape");
  auto window = resolveWindow(e.composite, x.sizes(2), Shape(kernel.begin(), kernel.end()));
  if (failed(window))
    return e.giveUp();
  std::optional<Shape> stated = e.elements(e.input(2));
  if (!stated || !e.requireShape(e.input(1), "I", x.shape()) ||
      !e.check(stated->empty() || std::ssize(*stated) == x.rank(),
               "output_shape needs one size for each axis"))
    return {};
  Shape shape = x.sizes(0, 2);
  for (const WindowAxis &axis : *window)
    shape.push_back((axis.input - 1) * axis.stride + axis.kernel - axis.padBegin - axis.padEnd);
  // ONNX's own test counts the indices in the smaller shape, and MaxPool in the larger.
  for (auto [size, given] : llvm::zip(shape, *stated))
    e.require(isEqual(size, given), "MaxUnpool is ambiguous with an output_shape that the kernel, "
                                    "strides and pads do not give");
  Expr zeros = x.like(0).expand(product(shape));
  return {zeros.apply("ScatterElements", {e.input(1).reshape(x.count()), x.reshape(x.count())})
              .reshape(shape)};
}

/// The positions that put a vector in rising order, with equal values as they were.
Expr sortingOrder(const Expr &vector, Expansion &e) {
  Operation *sorted =
      e.create("TopK", {vector, e.vector(vector.size(0))}, e.intAttr("largest", 0), 2);
  return e.wrap(sorted->getResult(1)).cast(e.i64);
}

/// Sorts the slices by one stable sort for each of their elements, from the last to the first.
/// Equal slices are then runs, each of which starts with its first occurrence.
Exprs unique(Expansion &e) {
  Expr x = e.optionalInt("axis") ? e.input(0) : e.input(0).reshape(e.input(0).count());
  int64_t axis = e.axisIn(e.intOf("axis"), x.rank());
  Size count = x.size(axis), width = product(x.sizes(0, axis)) * product(x.sizes(axis + 1));
  Expr rows = x.moveAxis(axis, 0).reshape({count, width}), positions = e.iota(count);
  Expr order = e.loop(width, positions, [&](Expr step, Exprs carried) {
    Expr keys = rows.gather(-1 - step, 1).gather(carried[0], 0);
    return Exprs{carried[0].gather(sortingOrder(keys, e), 0)};
  })[0];

  Expr sorted = rows.gather(order, 0);
  Expr repeats = equal(sorted, sorted.gather(positions - 1, 0)).reduce("ReduceMin", {1}, false);
  Expr startsRun = (repeats & (positions > 0)).apply("Not").cast(e.i64);
  Expr firsts = order.gather(positionsOf(startsRun), 0);
  Expr inverse = positions.apply("ScatterElements", {order, startsRun.apply("CumSum", {0}) - 1});
  if (!e.flag("sorted")) {
    Expr byOccurrence = sortingOrder(firsts, e);
    firsts = firsts.gather(byOccurrence, 0);
    inverse = sortingOrder(byOccurrence, e).gather(inverse, 0);
  }
  Expr counts = (firsts * 0)
                    .apply("ScatterElements", {inverse, e.integer(1).expand(count)},
                           e.stringAttr("reduction", "add"));
  return {x.gather(firsts, axis), firsts, inverse, counts};
}

} // namespace

void defineIndexing(DefinitionTable &table) {
  table["Compress"] = compress;
  table["EyeLike"] = eyeLike;
  table["MaxUnpool"] = maxUnpool;
  table["OneHot"] = oneHot;
  table["ReverseSequence"] = reverseSequence;
  table["TensorScatter"] = tensorScatter;
  table["Trilu"] = triangle;
  table["Unique"] = unique;
}

} // namespace stairwell::onnx
