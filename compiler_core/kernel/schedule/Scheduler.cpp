#include "compiler_core/kernel/schedule/Scheduler.h"

#include "compiler_core/kernel/ir/Attention.h"
#include "compiler_core/kernel/schedule/GuardTable.h"
#include "compiler_core/kernel/schedule/LoopChoice.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

thread_local std::vector<std::function<void(FormulaOp)>> watchers;

/// 0 for the direct sum.
int64_t winogradTileFor(const Product &product, const Formula &formula, const krnl::Target &target,
                        int64_t smallTilesFrom) {
  std::optional<Convolution3x3> convolution = Convolution3x3::of(product, formula);
  std::optional<StridedConstant> weights =
      convolution ? StridedConstant::ofRight(product, formula) : std::nullopt;
  if (!weights)
    return 0;
  SmallVector<int64_t> result;
  for (std::optional<unsigned> dim : convolution->pixel)
    result.push_back(dim ? formula.pointsOf(*dim) : 1);
  result.push_back(weights->shape[3]);
  int64_t tile = chooseWinogradTile(result, weights->shape[2], target, reasonsOf(formula.op));
  if (tile > 2 && knownElementsOf(formula.op) >= smallTilesFrom) {
    reasonsOf(formula.op)
        .chose("it takes tiles of 2, whose lower bands save memory for the budget");
    tile = 2;
  }
  if (tile == 0 || GuardTable::wouldServe(*weights, tile))
    return tile;
  reasonsOf(formula.op)
      .declined("it is summed directly all the same, since with these weights "
                "Winograd's tiles of {0} would often round too much",
                tile);
  return 0;
}

} // namespace

int64_t knownElementsOf(FormulaOp convolution) {
  auto type = cast<ShapedType>(convolution.getType(0));
  return llvm::product_of(llvm::make_filter_range(type.getShape(), ShapedType::isStatic));
}

std::string keyOf(FormulaOp formula) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  DenseMap<Value, unsigned> numbers;
  auto numberOf = [&](Value value) {
    return numbers.try_emplace(value, numbers.size()).first->second;
  };
  llvm::for_each(formula.getBody().getArguments(), numberOf);
  formula->walk([&](Operation *op) {
    stream << op->getName();
    for (Value value : llvm::concat<Value>(op->getOperands(), op->getResults()))
      stream << ' ' << numberOf(value) << value.getType();
    if (op != formula)
      stream << op->getAttrDictionary();
  });
  stream << formula.getStaticExtentsAttr() << formula.getResultMaps();
  return llvm::formatv("k{0:x-16}", llvm::xxh3_64bits(text));
}

ProductSizes sizesOfProduct(const Product &product, const Formula &formula,
                            const Microkernel &microkernel) {
  MLIRContext *context = formula.op.getContext();
  ProductSizes sizes{.batch = formula.pointsOf(product.batch),
                     .rows = formula.pointsOf(product.rows),
                     .columns = formula.pointsOf(product.column),
                     .depth = formula.pointsOf(product.depth),
                     .denseDepth = formula.pointsOf(product.depth.back()),
                     .sumBytes = elementBytes(microkernel.left(context)),
                     .weightBytes = elementBytes(microkernel.right(context)),
                     .isCoded = !product.coded.empty()};
  if (sizes.isCoded) {
    sizes.denseDepth = sizes.depth;
    sizes.weightBytes = 1;
  }
  return sizes;
}

std::optional<Schedule> scheduleProduct(const Product &product, const Formula &formula,
                                        const krnl::Target &target,
                                        std::optional<RegisterTile> tile) {
  auto fitting = llvm::filter_to_vector(llvm::make_pointer_range(Microkernel::all()),
                                        [&](const Microkernel *own) { return product.fits(*own); });
  if (fitting.empty())
    return std::nullopt;
  auto *suited = llvm::find_if(fitting, [&](const Microkernel *own) { return own->suits(target); });
  const Microkernel &microkernel = suited == fitting.end() ? *fitting.front() : **suited;

  const ProductSizes sizes = sizesOfProduct(product, formula, microkernel);
  Reasons why = reasonsOf(formula.op);
  Schedule schedule = orderTiles(
      sizes, tile ? *tile : chooseTile(sizes, target, product.panelWidth, why), target, why);
  schedule.microkernel = microkernel.name;
  return schedule;
}

ScheduleWatch::ScheduleWatch(std::function<void(FormulaOp)> hear) {
  watchers.push_back(std::move(hear));
}
ScheduleWatch::~ScheduleWatch() { watchers.pop_back(); }

Scheduler::Scheduler(Operation *module, bool allowsWinograd)
    : target(krnl::Target::of(module)), allowsWinograd(allowsWinograd),
      overrides(module->getAttrOfType<DictionaryAttr>(overridesAttrName)) {}

Schedule Scheduler::choose(const Formula &formula) const {
  if (formula.winograd)
    return chooseTransformLoops(formula, target);
  if (std::optional<Attention> attention = llvm::expectedToOptional(Attention::of(formula)))
    return tileAttention({.batch = formula.pointsOf(attention->batch),
                          .queries = formula.pointsOf(attention->query),
                          .keys = formula.pointsOf(attention->key),
                          .depth = formula.pointsOf(attention->depth),
                          .columns = formula.pointsOf(attention->column)},
                         target, reasonsOf(formula.op));
  if (!formula.op.getBody().getOps<DotOp>().empty()) {
    llvm::Expected<Product> product = Product::of(formula);
    if (!product) {
      reasonsOf(formula.op)
          .declined("it gets no register tiles: {0}", toString(product.takeError()));
      return chooseLoops(formula, target);
    }
    if (int64_t tile =
            allowsWinograd ? winogradTileFor(*product, formula, target, smallTilesFrom) : 0)
      return {.algorithm = Algorithm::Winograd, .tile = {tile}};
    if (std::optional<Schedule> tiled = scheduleProduct(*product, formula, target))
      return *tiled;
    reasonsOf(formula.op)
        .declined("it gets no register tiles: no microkernel takes {0}", product->dot.getType());
  }
  return chooseLoops(formula, target);
}

void Scheduler::notice(FormulaOp op) {
  if (overrides)
    noticed.insert(keyOf(op));
}

void Scheduler::retireOverrides(Operation *module) const {
  if (!module->removeAttr(overridesAttrName) || !overrides)
    return;
  auto unused = llvm::filter_to_vector(
      overrides, [&](NamedAttribute given) { return !noticed.contains(given.getName()); });
  if (!unused.empty())
    emitWarning(module->getLoc()) << unused.size() << " of the " << overrides.size()
                                  << " given schedules were made for another model, or for other "
                                     "sizes, and are ignored: no kernel has the key "
                                  << unused.front().getName().getValue();
}

LogicalResult Scheduler::schedule(FormulaOp op) {
  notice(op);
  const llvm::scope_exit tell([&] {
    if (!watchers.empty() && op.getScheduleAttr())
      watchers.back()(op);
  });
  RewriteStep step("ChooseSchedule", op);
  Formula formula(op);
  Attribute given = overrides ? overrides.get(keyOf(op)) : nullptr;
  if (!given) {
    op.setScheduleAttr(choose(formula).toAttr(op.getContext()));
    return success();
  }
  auto complain = [&] { return emitError(op.getLoc()) << "the schedule for " << keyOf(op); };
  if (!isa<ScheduleAttr>(given))
    return complain() << " is not a #kernel.schedule";
  if (llvm::Error error = Schedule::of(cast<ScheduleAttr>(given)).checkFor(formula))
    return complain() << " cannot be followed: " << toString(std::move(error));
  op.setScheduleAttr(cast<ScheduleAttr>(given));
  reasonsOf(op).chose("its schedule is the one given for {0}", keyOf(op));
  return success();
}

} // namespace stairwell::kernel
