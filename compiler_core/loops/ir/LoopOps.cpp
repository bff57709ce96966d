#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/loops/ir/ScheduledLoops.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/PatternMatch.h"

#include <set>

using namespace mlir;

#define GET_OP_CLASSES
#include "compiler_core/loops/ir/LoopOps.cpp.inc"

namespace stairwell::krnl {
namespace {

SmallVector<OpFoldResult> allBounds(IterateOp op) {
  return getMixedValues(op.getStaticBounds(), op.getDynamicBounds(), op.getContext());
}

SmallVector<OpFoldResult> everySecond(ArrayRef<OpFoldResult> bounds, size_t first) {
  SmallVector<OpFoldResult> chosen;
  for (size_t index = first; index < bounds.size(); index += 2)
    chosen.push_back(bounds[index]);
  return chosen;
}

void printBound(OpAsmPrinter &printer, OpFoldResult bound) {
  if (auto value = dyn_cast<Value>(bound))
    printer << value;
  else
    printer << *getConstantIntValue(bound);
}

} // namespace

ParseResult DefineLoopsOp::parse(OpAsmParser &parser, OperationState &state) {
  uint16_t count = 0;
  if (parser.parseInteger(count))
    return failure();
  state.types.append(count, parser.getBuilder().getType<LoopType>());
  return parser.parseOptionalAttrDict(state.attributes);
}

void DefineLoopsOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getNumResults();
  printer.printOptionalAttrDict((*this)->getAttrs());
}

LogicalResult OptimizeLoopsOp::verifyRegions() {
  auto end = dyn_cast<ReturnLoopsOp>(getBody()->back());
  if (!end)
    return emitOpError("must end in krnl.return_loops");
  if (end.getNumOperands() != getNumResults())
    return end.emitOpError() << "returns " << end.getNumOperands()
                             << " loops, but its schedule has " << getNumResults() << " results";
  for (Operation &op : getBody()->without_terminator())
    if (!isa<BlockOp, PermuteOp, UnrollOp, VectorizeOp, ParallelOp>(op))
      return op.emitOpError("cannot be part of a schedule");
  return success();
}

LogicalResult OptimizeLoopsOp::canonicalize(OptimizeLoopsOp op, PatternRewriter &rewriter) {
  if (!op.getBody()->without_terminator().empty())
    return rewriter.notifyMatchFailure(op, "the schedule changes its loops");
  rewriter.replaceOp(op, llvm::to_vector(op.getBody()->getTerminator()->getOperands()));
  return success();
}

LogicalResult PermuteOp::verify() {
  ArrayRef<int64_t> positions = getPositions();
  int64_t count = getLoops().size();
  if (!llvm::equal(llvm::seq(count), std::multiset(positions.begin(), positions.end())))
    return emitOpError() << "needs each position from 0 to " << count - 1 << " once";
  return success();
}

SmallVector<OpFoldResult> IterateOp::getLowerBounds() { return everySecond(allBounds(*this), 0); }
SmallVector<OpFoldResult> IterateOp::getUpperBounds() { return everySecond(allBounds(*this), 1); }

ParseResult IterateOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> scheduled, loops, dynamicBounds, inits;
  SmallVector<OpAsmParser::Argument> arguments, carried;
  SmallVector<int64_t> staticBounds;
  Builder &builder = parser.getBuilder();

  auto parseBound = [&]() -> ParseResult {
    int64_t &bound = staticBounds.emplace_back(ShapedType::kDynamic);
    if (OptionalParseResult constant = parser.parseOptionalInteger(bound); constant.has_value())
      return *constant;
    return parser.parseOperand(dynamicBounds.emplace_back());
  };
  auto parseRange = [&]() -> ParseResult {
    arguments.emplace_back().type = builder.getIndexType();
    return failure(parser.parseOperand(loops.emplace_back()) || parser.parseArrow() ||
                   parser.parseArgument(arguments.back()) || parser.parseEqual() || parseBound() ||
                   parser.parseKeyword("to") || parseBound());
  };
  if (parser.parseOperandList(scheduled, OpAsmParser::Delimiter::Paren) ||
      parser.parseKeyword("with") ||
      parser.parseCommaSeparatedList(OpAsmParser::Delimiter::Paren, parseRange))
    return failure();
  parseNodeName(parser, state);
  if (succeeded(parser.parseOptionalKeyword("iter_args")) &&
      (parser.parseAssignmentList(carried, inits) || parser.parseArrowTypeList(state.types)))
    return failure();

  Type loopType = builder.getType<LoopType>();
  if (parser.resolveOperands(scheduled, loopType, state.operands) ||
      parser.resolveOperands(loops, loopType, state.operands) ||
      parser.resolveOperands(dynamicBounds, builder.getIndexType(), state.operands) ||
      parser.resolveOperands(inits, state.types, parser.getNameLoc(), state.operands))
    return failure();
  for (auto [argument, type] : llvm::zip(carried, state.types))
    arguments.emplace_back(argument).type = type;

  Properties &properties = state.getOrAddProperties<Properties>();
  properties.staticBounds = builder.getDenseI64ArrayAttr(staticBounds);
  properties.operandSegmentSizes = {int32_t(scheduled.size()), int32_t(loops.size()),
                                    int32_t(dynamicBounds.size()), int32_t(inits.size())};
  Region &body = *state.addRegion();
  if (parser.parseRegion(body, arguments))
    return failure();
  ensureTerminator(body, builder, state.location);
  return parser.parseOptionalAttrDict(state.attributes);
}

void IterateOp::print(OpAsmPrinter &printer) {
  SmallVector<OpFoldResult> bounds = allBounds(*this);
  printer << '(' << getScheduledLoops() << ") with (";
  llvm::interleaveComma(llvm::seq(getLoops().size()), printer, [&](size_t index) {
    printer << getLoops()[index] << " -> " << getInductionVars()[index] << " = ";
    printBound(printer, bounds[2 * index]);
    printer << " to ";
    printBound(printer, bounds[2 * index + 1]);
  });
  printer << ')';
  if (!(*this)->getParentOfType<IterateOp>())
    printNodeName(printer, *this);
  printer << ' ';
  if (!getInits().empty()) {
    printer << "iter_args(";
    llvm::interleaveComma(llvm::seq(getInits().size()), printer, [&](size_t index) {
      printer << getRegionIterArgs()[index] << " = " << getInits()[index];
    });
    printer << ") -> (" << getResultTypes() << ") ";
  }
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false,
                      /*printBlockTerminators=*/!getInits().empty());
  printer.printOptionalAttrDict((*this)->getAttrs(),
                                {getStaticBoundsAttrName(), getOperandSegmentSizeAttr()});
}

LogicalResult IterateOp::verifyRegions() {
  if (getStaticBounds().size() != 2 * getLoops().size() ||
      size_t(llvm::count(getStaticBounds(), ShapedType::kDynamic)) != getDynamicBounds().size())
    return emitOpError("needs two bounds for each loop");
  SmallVector<Type> arguments(getLoops().size(), IndexType::get(getContext()));
  llvm::append_range(arguments, getResultTypes());
  if (!llvm::equal(getBody()->getArgumentTypes(), arguments) ||
      !llvm::equal(getInits().getTypes(), getResultTypes()))
    return emitOpError("needs an index for each loop, then an argument for each result");
  if (!llvm::equal(getBody()->getTerminator()->getOperandTypes(), getResultTypes()))
    return emitOpError("must yield one value of the same type for each of its iter_args");
  return resolveSchedule(*this);
}

LogicalResult IterateOp::fold(FoldAdaptor, SmallVectorImpl<OpFoldResult> &) {
  SmallVector<OpFoldResult> bounds = allBounds(*this);
  if (failed(foldDynamicIndexList(bounds)))
    return failure();
  auto [constants, values] = decomposeMixedValues(bounds);
  setStaticBounds(constants);
  getDynamicBoundsMutable().assign(values);
  return success();
}

} // namespace stairwell::krnl
