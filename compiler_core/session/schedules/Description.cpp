#include "compiler_core/session/schedules/Description.h"

#include "compiler_core/kernel/ir/Attention.h"
#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Steering.h"
#include "compiler_core/kernel/schedule/Alternatives.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace stairwell {
namespace {

using namespace kernel;
using Described = records::Schedules::Kernel;

std::string countText(int64_t count) {
  return ShapedType::isStatic(count) ? llvm::itostr(count) : "?";
}

/// Lists loops from the outside in. Each narrows what the ones inside it run over.
class NestDrawing {
public:
  NestDrawing(const Formula &formula, const Schedule &schedule, Described &into)
      : formula(formula), schedule(schedule), into(into),
        counts(llvm::map_to_vector(formula.extents, constantOf)) {}

  void draw() {
    if (schedule.isProduct())
      drawProduct(llvm::cantFail(Product::of(formula)));
    else if (schedule.algorithm == Algorithm::Attention)
      drawAttention(llvm::cantFail(Attention::of(formula)));
    else if (schedule.algorithm == Algorithm::Winograd)
      add(formula.winograd ? formula.op.getLabel().str()
                           : llvm::formatv("transform tiles of {0} x {0}, multiply, transform back",
                                           schedule.tile[0])
                                 .str());
    else
      drawLoops();
  }

private:
  int64_t pointsOf(ArrayRef<unsigned> dims) const {
    int64_t points = 1;
    for (unsigned dim : dims)
      if (ShapedType::isDynamic(counts[dim]) || llvm::MulOverflow(points, counts[dim], points))
        return ShapedType::kDynamic;
    return points;
  }

  /// NaN where a size is not known.
  double bytesAt(const Place &place, Value tensor) const {
    double bytes = elementBytes(getElementTypeOrSelf(tensor));
    for (auto [index, size] : llvm::zip(place.indices, place.sizes)) {
      double reach = 1, points = 1;
      for (auto [dim, count] : llvm::enumerate(counts))
        if (index.isFunctionOfDim(dim)) {
          const double steps = ShapedType::isStatic(count) ? static_cast<double>(count) : NAN;
          reach += static_cast<double>(std::abs(strideOf(index, dim).value_or(1))) * (steps - 1);
          points *= steps;
        }
      bytes *= std::fmin(std::min(reach, points), ShapedType::isStatic(constantOf(size))
                                                      ? static_cast<double>(constantOf(size))
                                                      : NAN);
    }
    return bytes;
  }

  records::Schedules::Level &add(const std::string &text) {
    DenseMap<Value, double> touched;
    for (ReadOp read : formula.op.getBody().getOps<ReadOp>())
      touched[read.getTensor()] =
          std::max(bytesAt(formula.placeOf(read), read.getTensor()), touched[read.getTensor()]);
    for (OpResult result : formula.op.getResults())
      touched[result] = bytesAt(formula.resultPlace(result.getResultNumber()), result);
    records::Schedules::Level &level = *into.add_levels();
    level.set_depth(into.levels_size() - 1);
    level.set_text(text);
    if (const double bytes = llvm::sum_of(llvm::make_second_range(touched)); !std::isnan(bytes))
      level.set_bytes(bytes);
    return level;
  }

  void loop(StringRef name, ArrayRef<unsigned> dims, int64_t step, bool isShared,
            int64_t lanes = 0) {
    if (dims.empty())
      return;
    std::string text = llvm::formatv("for {0} < {1}", name, countText(pointsOf(dims)));
    records::Schedules::Level &level =
        add(step > 1 && lanes == 0 ? text + " step " + llvm::itostr(step) : text);
    level.set_is_shared(isShared);
    level.set_lanes(lanes);
    for (unsigned dim : llvm::reverse(dims)) {
      counts[dim] =
          ShapedType::isStatic(counts[dim]) ? std::clamp<int64_t>(counts[dim], 1, step) : step;
      step = llvm::divideCeilSigned(step, counts[dim]);
    }
  }

  void drawLoops() {
    for (auto [number, dims] : llvm::enumerate(schedule.loops)) {
      const std::string name =
          llvm::join(llvm::map_range(dims,
                                     [&](unsigned dim) {
                                       return (llvm::is_contained(formula.inner, dim) ? "k" : "i") +
                                              llvm::utostr(dim);
                                     }),
                     "·");
      const int64_t lanes = schedule.vector == number ? schedule.lanes.front() : 0;
      const bool isTiled =
          schedule.algorithm == Algorithm::Transpose && number + 2 >= schedule.loops.size();
      loop(name, dims, isTiled ? schedule.tile[0] : std::max<int64_t>(lanes, 1),
           std::cmp_less(number, schedule.parallel), lanes);
    }
    add(formula.op.getLabel().str());
  }

  void drawProduct(const Product &product) {
    const bool isShared = schedule.parallel > 0,
               isByRows = schedule.algorithm == Algorithm::ProductByRows;
    const int64_t rows = pointsOf(product.rows), block = schedule.block * schedule.tile[0];
    loop("batch", product.batch, 1, isShared);
    if (isByRows)
      loop("row", product.rows, schedule.tile[0], isShared);
    else if (block > 0 && (ShapedType::isDynamic(rows) || block < rows))
      loop("block", product.rows, block, isShared);
    loop("column", product.column, schedule.tile[1], isShared && !isByRows);
    if (!isByRows)
      loop("row", product.rows, schedule.tile[0], isShared);
    loop("depth", product.depth, 1, false);
    add(llvm::formatv("{0} x {1} sums in registers", schedule.tile[0], schedule.tile[1]))
        .set_lanes(schedule.tile[1]);
  }

  void drawAttention(const Attention &attention) {
    loop("batch", attention.batch, 1, schedule.parallel > 0);
    loop("query", attention.query, schedule.tile[1], schedule.parallel > 0);
    loop("key", attention.key, schedule.block, false);
    add("scores, online softmax, sums of values").set_lanes(schedule.lanes.front());
  }

  const Formula &formula;
  const Schedule &schedule;
  Described &into;
  SmallVector<int64_t> counts;
};

/// The text of one field's value; empty if it is left out.
StringRef fieldIn(StringRef schedule, StringRef name) {
  StringRef rest = schedule.split((name + " = ").str()).second;
  const size_t next = rest.find(" = ");
  return next == StringRef::npos ? rest : rest.take_front(next).rsplit(',').first;
}

ArrayRef<StringLiteral> fieldsOf(Algorithm algorithm) {
  static constexpr StringLiteral loops[] = {"algorithm", "loops", "vector", "lanes",
                                            "parallel",  "chunk", "park",   "prefetch"},
                                 transpose[] = {"algorithm", "loops", "tile", "parallel"},
                                 product[] = {"algorithm",  "tile",  "microkernel", "parallel",
                                              "single_row", "block", "prefetch"},
                                 attention[] = {"algorithm", "tile",     "block",
                                                "lanes",     "parallel", "single_row"};
  switch (algorithm) {
  case Algorithm::Loops:
    return loops;
  case Algorithm::Transpose:
    return transpose;
  case Algorithm::Winograd:
    return ArrayRef(product).take_front(2);
  case Algorithm::ProductByRows:
    return ArrayRef(product).drop_back(2);
  case Algorithm::ProductByPanels:
    return product;
  case Algorithm::Attention:
    return attention;
  }
  return {};
}

} // namespace

void describeKernel(FormulaOp op, ScheduleAttr schedule, const krnl::Target &target,
                    Described &into) {
  const Formula formula(op);
  into.set_label(op.getLabel().str());
  into.set_shapes(llvm::join(llvm::map_range(op.getStaticExtents(), countText), "x"));
  into.set_schedule(textOf(schedule));
  NestDrawing(formula, Schedule::of(schedule), into).draw();
  const ArrayRef<StringLiteral> names = fieldsOf(schedule.getAlgorithm());
  for (StringRef name : names) {
    records::Schedules::Field &field = *into.add_fields();
    field.set_name(name.str());
    field.set_value(fieldIn(into.schedule(), name).str());
  }
  // An alternative is a choice of the first field in which it differs.
  for (ScheduleAttr other : alternativesTo(schedule, formula, target)) {
    const std::string text = textOf(other);
    into.add_alternatives(text);
    for (records::Schedules::Field &field : *into.mutable_fields())
      if (StringRef value = fieldIn(text, field.name()); value != field.value()) {
        records::Schedules::Field::Choice &choice = *field.add_choices();
        choice.set_value(value.str());
        choice.set_schedule(text);
        break;
      }
  }
}

} // namespace stairwell
