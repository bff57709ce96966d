#include "compiler_core/loops/ir/ContractionOps.h"

#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "compiler_core/loops/ir/ContractionOps.cpp.inc"

namespace stairwell::krnl {

/// The groups of sizes among its operands, after the two buffers. The first may be left out.
static constexpr std::array<StringLiteral, 4> sizeGroups{"batch", "rows", "columns", "depth"};

ParseResult ContractOp::parse(OpAsmParser &parser, OperationState &state) {
  using Operands = SmallVector<OpAsmParser::UnresolvedOperand>;
  Operands buffers, indices;
  SmallVector<Type> types;
  SmallVector<int32_t> counts{1, 1};
  auto parseIndices = [&](AsmParser::Delimiter delimiter) {
    Operands group;
    ParseResult result = parser.parseOperandList(group, delimiter);
    indices.append(group);
    counts.push_back(group.size());
    return result;
  };
  parseNodeName(parser, state);
  if (parser.parseOperandList(buffers, 2))
    return failure();
  for (StringRef group : sizeGroups) {
    if (group == sizeGroups.front() && failed(parser.parseOptionalKeyword(group)))
      counts.push_back(0);
    else if ((group != sizeGroups.front() && parser.parseKeyword(group)) ||
             parseIndices(AsmParser::Delimiter::Paren))
      return failure();
  }
  if (parseIndices(AsmParser::Delimiter::OptionalSquare) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      state.name
          .verifyInherentAttrs(state.attributes,
                               [&] { return parser.emitError(parser.getNameLoc()); })
          .failed() ||
      parser.parseColonTypeList(types) ||
      parser.resolveOperands(buffers, types, parser.getNameLoc(), state.operands) ||
      parser.resolveOperands(indices, parser.getBuilder().getIndexType(), state.operands) ||
      parser.parseRegion(*state.addRegion()))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("decode")) && parser.parseRegion(*state.addRegion()))
    return failure();
  if (state.regions.front()->empty())
    state.regions.front()->emplaceBlock();
  llvm::copy(counts, state.getOrAddProperties<Properties>().operandSegmentSizes.begin());
  return success();
}

void ContractOp::print(OpAsmPrinter &printer) {
  printNodeName(printer, *this);
  printer << ' ' << getLhs() << ", " << getRhs();
  for (auto [position, group] : llvm::enumerate(sizeGroups))
    if (OperandRange sizes = getODSOperands(2 + position); position > 0 || !sizes.empty())
      printer << ' ' << group << '(' << sizes << ')';
  if (!getSymbols().empty())
    printer << '[' << getSymbols() << ']';
  printer.printOptionalAttrDict((*this)->getAttrs(), {getOperandSegmentSizeAttr()});
  printer << " : " << getLhs().getType() << ", " << getRhs().getType() << ' ';
  printer.printRegion(getEpilogue());
  for (Region &region : getDecode()) {
    printer << " decode ";
    printer.printRegion(region);
  }
}

/// Whether a vector of columns can go through it at once.
static bool decodesVectors(Block &decoder, size_t depthCount, Type element) {
  if (decoder.getNumArguments() != depthCount + 2 || decoder.empty() ||
      !llvm::all_of(decoder.getArgumentTypes(), llvm::IsaPred<IndexType>) ||
      !isa<YieldOp>(decoder.back()) ||
      !llvm::equal(decoder.back().getOperandTypes(), ArrayRef(element)))
    return false;
  llvm::SmallDenseSet<Value> varying;
  Value lane = decoder.getArguments().back();
  auto varies = [&](Value value) { return value == lane || varying.contains(value); };
  for (Operation &op : decoder.without_terminator()) {
    if (op.getNumRegions() > 0)
      return false;
    if (llvm::none_of(op.getOperands(), varies))
      continue;
    auto load = dyn_cast<memref::LoadOp>(op);
    if (load ? op.getOperands().back() != lane || !load.getMemRefType().getLayout().isIdentity() ||
                   !load.getType().isIntOrFloat() ||
                   llvm::any_of(op.getOperands().drop_back(), varies)
             : !op.hasTrait<OpTrait::Vectorizable>() || llvm::is_contained(op.getOperands(), lane))
      return false;
    varying.insert_range(op.getResults());
  }
  return true;
}

LogicalResult ContractOp::verify() {
  MemRefType lhs = getLhs().getType();
  MemRefType rhs = getRhs().getType();
  if (!lhs.getElementType().isIntOrFloat() || !rhs.getElementType().isIntOrFloat())
    return emitOpError("needs operands of integer or floating-point types");
  if (rhs.getRank() < 3 || getPanelWidth() < 1 || !rhs.getLayout().isIdentity())
    return emitOpError("needs a contiguous right operand of panels that have a static width");
  if (getRows().empty() || getDepth().empty())
    return emitOpError("needs at least one size for the rows and one for the depth");

  size_t outerCount = getBatch().size() + getRows().size();
  auto fits = [&](AffineMap map, size_t inputs, int64_t results) {
    return map.getNumDims() == inputs && map.getNumSymbols() == getSymbols().size() &&
           map.getNumResults() == results;
  };
  if (!fits(getLhsMap(), outerCount + getDepth().size(), lhs.getRank()))
    return emitOpError("needs an lhsMap from the batch, row and depth indices to the left operand");
  if (!fits(getRhsMap(), getBatch().size(), rhs.getRank() - 3))
    return emitOpError("needs an rhsMap from the batch indices to those before the panel");

  SmallVector<Type> arguments(outerCount + 1, IndexType::get(getContext()));
  arguments.push_back(lhs.getElementType());
  if (!llvm::equal(getBody()->getArgumentTypes(), arguments))
    return emitOpError(
        "needs an epilogue that takes the batch, row and column indices and the sum");
  if (getDecode().size() > 1 ||
      (getDecoder() && !decodesVectors(*getDecoder(), getDepth().size(), lhs.getElementType())))
    return emitOpError("needs a decoder that takes the indices of the depth, the panel and the "
                       "column, loads along the last, and yields an element of its sums' type");
  return success();
}

} // namespace stairwell::krnl
