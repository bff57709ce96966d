#include "compiler_core/frontends/onnx/composites/Expansion.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Window.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

Exprs gemm(Expansion &e) {
  Expr a = e.input(0), b = e.input(1), c = e.input(2);
  if (!e.checkRank(a, "A", 2, 2) || !e.checkRank(b, "B", 2, 2))
    return {};
  Type type = a.type();
  auto scaled = [&](const Expr &x, double factor) {
    if (factor == 1)
      return x;
    return type.isInteger() ? (x.cast(e.f64) * factor).cast(type) : x * factor;
  };
  Expr y = matMul(e.flag("transA") ? a.transpose({1, 0}) : a,
                  e.flag("transB") ? b.transpose({1, 0}) : b);
  if (!e.requireBroadcastTo(c, "C", y.shape()))
    return {};
  y = scaled(y, e.real("alpha"));
  return {c && e.real("beta") != 0 ? y + scaled(c, e.real("beta")) : y};
}

/// A tensor with one letter of an equation for each axis. The axes under "..." get the characters
/// from 1 up, counted from the last, so that they line up as in broadcasting.
struct Labelled {
  Expr tensor;
  std::string labels;

  int64_t axisOf(char label) const { return static_cast<int64_t>(labels.find(label)); }
  bool has(char label) const { return axisOf(label) >= 0; }

  Shape sizesOf(StringRef wanted) const {
    return llvm::map_to_vector<4>(wanted, [&](char label) { return tensor.size(axisOf(label)); });
  }

  Expr inOrder(StringRef wanted) const {
    return tensor.transpose(llvm::map_to_vector(wanted, [&](char label) { return axisOf(label); }));
  }
};

std::string labelsOf(StringRef term, int64_t rank) {
  auto [before, after] = term.split("...");
  std::string labels = before.str();
  if (term.contains("..."))
    for (int64_t axis = rank - std::ssize(before) - std::ssize(after); axis > 0; --axis)
      labels += static_cast<char>(axis);
  return labels + after.str();
}

/// Takes the diagonal wherever a letter occurs twice.
Labelled withoutRepeats(Labelled x, Expansion &e) {
  for (char label : std::string(x.labels)) {
    int64_t first = x.axisOf(label);
    auto second = static_cast<int64_t>(x.labels.rfind(label));
    if (first == second)
      continue;
    Size size = x.tensor.size(first);
    e.require(isEqual(size, x.tensor.size(second)), "axes with the same letter differ in size");
    Expr last = x.tensor.moveAxis(second, -1).moveAxis(first, -1);
    x.tensor =
        last.reshape(join({last.sizes(0, -2), size * size})).gather(e.iota(size) * (size + 1), -1);
    x.labels.erase(second, 1).erase(first, 1).push_back(label);
  }
  return x;
}

Labelled summedOutside(const Labelled &x, StringRef needed) {
  std::string kept;
  SmallVector<int64_t> axes;
  for (auto [axis, label] : llvm::enumerate(x.labels)) {
    if (needed.contains(label))
      kept += label;
    else
      axes.push_back(static_cast<int64_t>(axis));
  }
  return {x.tensor.reduce("ReduceSum", axes, false), kept};
}

/// One MatMul: shared letters that are still `needed` are its batch, the other shared ones are
/// summed, and each side's own letters are its rows or columns.
Labelled contract(Labelled a, Labelled b, const std::string &needed, Expansion &e) {
  a = summedOutside(a, needed + b.labels);
  b = summedOutside(b, needed + a.labels);
  std::string batch, rows, summed, columns;
  for (char label : a.labels)
    (!b.has(label) ? rows : StringRef(needed).contains(label) ? batch : summed) += label;
  llvm::copy_if(b.labels, std::back_inserter(columns), [&](char label) { return !a.has(label); });

  Shape depth = a.sizesOf(summed);
  for (auto [size, other] : llvm::zip(depth, b.sizesOf(summed))) {
    size = size == 1 ? other : size;
    e.require(other == 1 ? 1 : isEqual(size, other), "axes with the same letter differ in size");
  }
  auto matrices = [&](const Labelled &x, const std::string &own, bool ownFirst) {
    Shape outer = x.sizesOf(batch), sizes = x.sizesOf(own);
    Expr ordered = x.inOrder(batch + (ownFirst ? own + summed : summed + own));
    if (ownFirst)
      return ordered.expand(join({outer, sizes, depth}))
          .reshape(join({outer, product(sizes), product(depth)}));
    return ordered.expand(join({outer, depth, sizes}))
        .reshape(join({outer, product(depth), product(sizes)}));
  };
  Expr left = matrices(a, rows, true), right = matrices(b, columns, false);
  Expr y = summed.empty() ? left * right : matMul(left, right);
  return {y.reshape(join({y.sizes(0, -2), a.sizesOf(rows), b.sizesOf(columns)})),
          batch + rows + columns};
}

/// The two operands to contract next: of those that share a letter, the ones with the fewest
/// products. In the order written, "ab,cd,bc" would start with an outer product.
std::pair<size_t, size_t> cheapestPair(ArrayRef<Labelled> inputs) {
  constexpr int64_t assumedSize = 128;
  constexpr size_t mostCompared = 32;
  auto costOf = [&](const Labelled &a, const Labelled &b) {
    double products = 1;
    for (auto [label, size] : llvm::zip(a.labels, a.tensor.shape()))
      products *= b.has(label) ? 1 : size.constant().value_or(assumedSize);
    for (Size size : b.tensor.shape())
      products *= size.constant().value_or(assumedSize);
    return std::pair(a.labels.find_first_of(b.labels) == std::string::npos, products);
  };
  std::pair<size_t, size_t> best(0, 1);
  for (size_t second = 2; second < std::min(inputs.size(), mostCompared); ++second)
    for (size_t first = 0; first < second; ++first)
      if (costOf(inputs[first], inputs[second]) < costOf(inputs[best.first], inputs[best.second]))
        best = {first, second};
  return best;
}

Exprs einsum(Expansion &e) {
  std::string equation = e.composite->getAttrOfType<StringAttr>("equation").str();
  llvm::erase(equation, ' ');
  std::string malformed = "the equation \"" + equation + "\" does not fit the inputs";
  auto [left, right] = StringRef(equation).split("->");
  auto isTerm = [](StringRef term) {
    auto [before, after] = term.split("...");
    return llvm::all_of(before, llvm::isAlpha) && llvm::all_of(after, llvm::isAlpha);
  };
  SmallVector<StringRef> terms = llvm::to_vector(llvm::split(left, ','));
  if (!e.check(terms.size() == e.composite->getNumOperands() && llvm::all_of(terms, isTerm) &&
                   isTerm(right),
               malformed))
    return {};

  SmallVector<Labelled> inputs;
  std::string all;
  for (auto [index, term] : llvm::enumerate(terms)) {
    Labelled x{e.input(index), labelsOf(term, e.input(index).rank())};
    if (!e.check(std::ssize(x.labels) == x.tensor.rank(), malformed))
      return {};
    all += x.labels;
    inputs.push_back(withoutRepeats(x, e));
  }
  std::string output = right.str();
  if (!StringRef(equation).contains("->")) {
    llvm::copy_if(all, std::back_inserter(output),
                  [&](char label) { return llvm::isAlpha(label) && llvm::count(all, label) == 1; });
    llvm::sort(output);
    output.insert(0, "...");
  }
  int64_t rank = llvm::count_if(output, llvm::isAlpha);
  for (char label = 1; StringRef(all).contains(label); ++label)
    ++rank;
  output = labelsOf(output, rank);
  auto isUsable = [&](char label) {
    return StringRef(all).contains(label) && llvm::count(output, label) == 1;
  };
  if (!e.check(llvm::all_of(output, isUsable), malformed))
    return {};

  while (inputs.size() > 1) {
    auto [first, second] = cheapestPair(inputs);
    std::string needed = output;
    for (auto [index, other] : llvm::enumerate(inputs))
      if (index != first && index != second)
        needed += other.labels;
    inputs[first] = contract(inputs[first], inputs[second], needed, e);
    inputs.erase(inputs.begin() + second);
  }
  return {summedOutside(inputs.front(), output).inOrder(output)};
}

/// Gaussian elimination with partial pivoting, on all matrices at once.
Exprs determinant(Expansion &e) {
  Expr x = e.input(0);
  if (!e.checkRank(x, "X", 2, INT64_MAX) ||
      !e.require(isEqual(x.size(-1), x.size(-2)), "the matrices are not square"))
    return {};
  Size n = x.size(-1), batch = product(x.sizes(0, -2));
  Expr rows = e.iota(n);
  Expr matrices = x.cast(e.f64).reshape({batch, n, n});
  Exprs last =
      e.loop(n, {matrices, matrices.like(1).expand({batch, 1})}, [&](Expr k, Exprs carried) {
        Expr candidates = (rows >= k).choose(carried[0].gather(k, 2).apply("Abs"), -1);
        Expr best = candidates.apply("ArgMax", {}, e.intAttr("axis", 1));
        Expr order = equal(rows, k).choose(best, equal(rows, best).choose(k, rows));
        Expr a = carried[0].apply("GatherElements", {order.unsqueeze(2).expand({batch, n, n})},
                                  e.intAttr("axis", 1));
        Expr column = a.gather(k, 2);
        Expr pivot = column.gather(k, 1).unsqueeze(1);
        Expr factors = (rows > k).choose(column / equal(pivot, 0).choose(1, pivot), 0);
        return Exprs{a - factors.unsqueeze(2) * a.gather(k, 1).unsqueeze(1),
                     carried[1] * equal(best, k).choose(pivot, pivot.apply("Neg"))};
      });
  return {last[1].reshape(x.sizes(0, -2)).cast(x.type())};
}

/// A matrix product gives each input pixel's contribution to a block of the output, Col2Im adds the
/// blocks up, and the edges are then cropped.
/// Each stride-th output takes every stride-th tap. So it is a plain convolution with a set of
/// filters for each phase, whose results interleave.
Expr convolveByPhases(const Expr &x, const Expr &w, ArrayRef<WindowAxis> window, Expansion &e) {
  int64_t rank = std::ssize(window);
  Shape split(w.sizes(0, 2)), taps, phases;
  SmallVector<int64_t> tapAxes, toFilters, interleaving{0};
  for (auto [axis, along] : llvm::enumerate(window)) {
    phases.push_back(along.stride);
    taps.push_back(floorDiv(w.size(2 + axis), along.stride));
    split.append({taps.back(), phases.back()});
    tapAxes.push_back(2 + 2 * axis);
    toFilters.push_back(3 + 2 * axis);
    interleaving.append({1 + int64_t(axis), 1 + rank + int64_t(axis)});
  }
  toFilters.append({1, 0});
  toFilters.append(tapAxes);
  interleaving.push_back(1 + 2 * rank);
  Expr filters = w.reshape(split).transpose(toFilters).reshape(
      join({product(phases) * w.size(1), w.size(0), taps}));
  SmallVector<int64_t> pads(2 * rank);
  for (int64_t axis = 0; axis < rank; ++axis) {
    pads[axis] = pads[rank + axis] = taps[axis].extent() - 1;
    filters = filters.reversed(2 + axis);
  }
  Expr y = x.apply("Conv", {filters}, e.intsAttr("pads", pads)).moveAxis(1, rank + 1);
  Shape whole;
  for (int64_t axis = 0; axis < rank; ++axis)
    whole.push_back(y.size(1 + axis) * phases[axis]);
  return y.reshape(join({y.sizes(0, rank + 1), phases, w.size(1)}))
      .transpose(interleaving)
      .reshape(join({x.size(0), whole, w.size(1)}))
      .moveAxis(rank + 1, 1);
}

Exprs convTranspose(Expansion &e) {
  Expr x = e.input(0), w = e.input(1), bias = e.input(2);
  if (!e.checkRank(x, "X", 3, INT64_MAX) || !e.checkRank(w, "W", x.rank(), x.rank()) ||
      !e.requireShape(bias, "B", w.size(1) * e.intOf("group")))
    return {};
  size_t rank = x.rank() - 2;
  auto window = resolveWindow(e.composite, x.sizes(2), w.sizes(2));
  if (failed(window))
    return e.giveUp();
  if (auto kernel = integersAttribute(e.composite, "kernel_shape"); !kernel.empty())
    e.requireShape(w, "W", join({w.sizes(0, 2), Shape(kernel.begin(), kernel.end())}));
  auto extra = integersAttribute(e.composite, "output_padding", rank, 0);
  auto wanted = integersAttribute(e.composite, "output_shape");
  StringRef mode = e.choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
  if (!e.check(extra.size() == rank && (wanted.empty() || wanted.size() >= rank),
               "its attributes do not all fit " + Twine(rank) + " spatial axes") ||
      !e.check(*llvm::min_element(extra) >= 0, "output_padding is negative"))
    return {};

  Shape whole, before, after;
  for (auto [axis, along] : llvm::enumerate(*window)) {
    whole.push_back((along.input - 1) * along.stride + along.span());
    Size begin = along.padBegin, end = along.padEnd;
    if (!wanted.empty() || mode.starts_with("SAME")) {
      Size output =
          wanted.empty() ? along.input * along.stride : Size(wanted[wanted.size() - rank + axis]);
      Size total = whole.back() + extra[axis] - output;
      begin = maxOf(mode == "SAME_UPPER" ? floorDiv(total, 2) : ceilDiv(total, 2), 0);
      end = total - begin;
    }
    before.push_back(0 - begin);
    after.push_back(extra[axis] - end);
  }

  Size groups = e.intOf("group"), pixels = product(x.sizes(2)), taps = product(w.sizes(1));
  Size channels = e.divide(w.size(0), groups, "the groups do not divide the channels");
  if (!e.require(isEqual(x.size(1), w.size(0)), "X and W differ in their number of channels"))
    return {};
  auto byColumns = [&] {
    return matMul(w.reshape({groups, channels, taps}).transpose({0, 2, 1}),
                  x.reshape({x.size(0), groups, channels, pixels}))
        .reshape({x.size(0), groups * taps, pixels})
        .apply("Col2Im", {e.vector(whole), e.vector(w.sizes(2))},
               e.inherited({"dilations", "strides"}));
  };
  bool hasPhases =
      groups == 1 && w.count().constant() > 0 && llvm::all_of(*window, [](const WindowAxis &axis) {
        return axis.dilation == 1 && axis.kernel.extent() % axis.stride == 0;
      });
  Expr y = (hasPhases ? convolveByPhases(x, w, *window, e) : byColumns()).pad(before, after);
  return {bias ? y + bias.along(1, x.rank()) : y};
}

} // namespace

void defineLinearAlgebra(DefinitionTable &table) {
  table["ConvTranspose"] = convTranspose;
  table["Det"] = determinant;
  table["Einsum"] = einsum;
  table["Gemm"] = gemm;
}

} // namespace stairwell::onnx
