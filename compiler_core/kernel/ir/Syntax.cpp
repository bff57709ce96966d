#include "compiler_core/kernel/ir/Formula.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

using Operands = SmallVector<OpAsmParser::UnresolvedOperand>;
using Dimensions = SmallVector<OpAsmParser::Argument>;

ParseResult parseIndices(OpAsmParser &parser, Operands &operands, AffineMap &map) {
  Attribute parsed;
  NamedAttrList unused;
  if (parser.parseAffineMapOfSSAIds(operands, parsed, "map", unused))
    return failure();
  // The parser makes no map of an empty list.
  map = parsed ? cast<AffineMapAttr>(parsed).getValue() : AffineMap::get(parser.getContext());
  return success();
}

void printIndices(OpAsmPrinter &printer, AffineMap map, ValueRange operands) {
  printer << '[';
  printer.printAffineMapOfSSAIds(AffineMapAttr::get(map), operands);
  printer << ']';
}

/// `%i < 8` or `%i < %n`.
ParseResult parseDimension(OpAsmParser &parser, Dimensions &dimensions,
                           SmallVectorImpl<int64_t> &extents, OperationState &state) {
  OpAsmParser::Argument &dimension = dimensions.emplace_back();
  dimension.type = parser.getBuilder().getIndexType();
  if (parser.parseArgument(dimension) || parser.parseLess())
    return failure();
  OpAsmParser::UnresolvedOperand extent;
  OptionalParseResult isValue = parser.parseOptionalOperand(extent);
  if (!isValue.has_value())
    return parser.parseInteger(extents.emplace_back());
  extents.push_back(ShapedType::kDynamic);
  return failure(failed(*isValue) || parser.resolveOperand(extent, dimension.type, state.operands));
}

/// The dimensions are not values yet, so a result's indices find them by name.
ParseResult parseResult(OpAsmParser &parser, const Dimensions &dimensions,
                        SmallVectorImpl<AffineMap> &maps, OperationState &state) {
  Operands operands;
  AffineMap map;
  if (parser.parseType(state.types.emplace_back()) || parseIndices(parser, operands, map))
    return failure();
  Indices meant;
  for (auto [position, operand] : llvm::enumerate(operands)) {
    const auto *dimension = llvm::find_if(
        dimensions, [&](const auto &own) { return own.ssaName.name == operand.name; });
    if (dimension == dimensions.end() || position >= map.getNumDims())
      return parser.emitError(operand.location, "a result's indices may use only the dimensions");
    meant.push_back(parser.getBuilder().getAffineDimExpr(dimension - dimensions.begin()));
  }
  maps.push_back(map.replaceDimsAndSymbols(meant, {}, dimensions.size(), 0));
  return success();
}

struct ParsedPlace {
  Operands mapOperands, dynamicSizes;
  AffineMap map;
  DenseI64ArrayAttr sizes;

  ParseResult parse(OpAsmParser &parser, OperationState &state) {
    return failure(parseIndices(parser, mapOperands, map) ||
                   (succeeded(parser.parseOptionalKeyword("of")) &&
                    parseDynamicIndexList(parser, dynamicSizes, sizes)) ||
                   parser.parseOptionalAttrDict(state.attributes));
  }

  template <typename Op>
  ParseResult addTo(OperationState &state, OpAsmParser &parser) {
    auto &properties = state.getOrAddProperties<typename Op::Properties>();
    properties.map = AffineMapAttr::get(map);
    properties.static_sizes = sizes;
    properties.operandSegmentSizes.fill(1);
    properties.operandSegmentSizes.end()[-2] = mapOperands.size();
    properties.operandSegmentSizes.back() = dynamicSizes.size();
    Type index = parser.getBuilder().getIndexType();
    return failure(parser.resolveOperands(mapOperands, index, state.operands) ||
                   parser.resolveOperands(dynamicSizes, index, state.operands));
  }
};

void printPlace(OpAsmPrinter &printer, Indexed op, bool withSizes) {
  printIndices(printer, op.getMap(), op.getMapOperands());
  if (withSizes) {
    printer << " of ";
    printDynamicIndexList(printer, op, op.getDynamicSizes(), op.getStaticSizes());
  }
  printer.printOptionalAttrDict(op->getRawDictionaryAttrs().getValue());
}

} // namespace

void FormulaOp::getAsmBlockArgumentNames(Region &region, OpAsmSetValueNameFn setName) {
  for (BlockArgument dimension : region.getArguments()) {
    bool isFolded = llvm::any_of(dimension.getUsers(), llvm::IsaPred<FoldOp, DotOp>);
    setName(dimension, (isFolded ? "k" : "i") + std::to_string(dimension.getArgNumber()));
  }
}

ParseResult FormulaOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  std::string label;
  Dimensions dimensions;
  SmallVector<int64_t> extents;
  SmallVector<AffineMap> maps;
  if (parser.parseString(&label))
    return failure();
  parseNodeName(parser, state);
  if (parser.parseCommaSeparatedList(
          AsmParser::Delimiter::Paren,
          [&] { return parseDimension(parser, dimensions, extents, state); }) ||
      parser.parseArrow() ||
      parser.parseCommaSeparatedList([&] { return parseResult(parser, dimensions, maps, state); }))
    return failure();
  properties.label = parser.getBuilder().getStringAttr(label);
  properties.static_extents = parser.getBuilder().getDenseI64ArrayAttr(extents);
  properties.result_maps = parser.getBuilder().getAffineMapArrayAttr(maps);
  return failure((succeeded(parser.parseOptionalKeyword("schedule")) &&
                  parser.parseCustomAttributeWithFallback(properties.schedule)) ||
                 parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                 parser.parseRegion(*state.addRegion(), dimensions));
}

void FormulaOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getLabelAttr();
  printNodeName(printer, *this);
  printer << " (";
  llvm::interleaveComma(llvm::zip(getBody().getArguments(), getExtents()), printer, [&](auto pair) {
    auto [dimension, extent] = pair;
    printer << dimension << " < ";
    if (auto value = dyn_cast<Value>(extent))
      printer << value;
    else
      printer << *getConstantIntValue(extent);
  });
  printer << ") -> ";
  llvm::interleaveComma(getResults(), printer, [&](OpResult result) {
    printer << result.getType();
    printIndices(printer, cast<AffineMapAttr>(getResultMaps()[result.getResultNumber()]).getValue(),
                 getBody().getArguments());
  });
  if (getScheduleAttr()) {
    printer << " schedule";
    printer.printStrippedAttrOrType(getScheduleAttr());
  }
  printer.printOptionalAttrDictWithKeyword((*this)->getRawDictionaryAttrs().getValue());
  printer << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
}

ParseResult ReadOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand tensor;
  ParsedPlace place;
  RankedTensorType type;
  if (parser.parseOperand(tensor) || place.parse(parser, state) || parser.parseColonType(type) ||
      parser.resolveOperand(tensor, type, state.operands))
    return failure();
  if (!place.sizes)
    place.sizes = parser.getBuilder().getDenseI64ArrayAttr(type.getShape());
  state.addTypes(storageType(type.getElementType()));
  return place.addTo<ReadOp>(state, parser);
}

void ReadOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getTensor();
  printPlace(printer, *this,
             !getDynamicSizes().empty() || getStaticSizes() != getTensor().getType().getShape());
  printer << " : " << getTensor().getType();
}

ParseResult InsideOp::parse(OpAsmParser &parser, OperationState &state) {
  ParsedPlace place;
  if (place.parse(parser, state))
    return failure();
  if (!place.sizes)
    return parser.emitError(parser.getNameLoc(), "needs sizes after 'of'");
  state.addTypes(parser.getBuilder().getI1Type());
  return place.addTo<InsideOp>(state, parser);
}

void InsideOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printPlace(printer, *this, /*withSizes=*/true);
}

} // namespace stairwell::kernel
