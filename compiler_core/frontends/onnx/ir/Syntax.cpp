// One syntax for all operators:
//
//   %y = onnx.Conv "stem" %x, %w, %b {strides = [2, 2]} : (tensor<...>, ...) -> tensor<...>
//   %z = onnx.Relu "act" %y : tensor<1x8x4x4xf32>

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/support/ir/NodeNames.h"

#include <charconv>

using namespace mlir;

namespace stairwell::onnx {
namespace {

bool isInherent(OperationName op, NamedAttribute attribute) {
  return llvm::is_contained(op.getAttributeNames(), attribute.getName());
}

/// ONNX gives these the same default in every operator.
bool isPlainWindow(NamedAttribute attribute) {
  auto list = dyn_cast<ArrayAttr>(attribute.getValue());
  StringRef name = attribute.getName();
  if (!list || list.empty() || !llvm::is_contained({"dilations", "pads", "strides"}, name))
    return false;
  return llvm::all_of(list, [&](Attribute each) {
    return isa<IntegerAttr>(each) && cast<IntegerAttr>(each).getValue() == (name == "pads" ? 0 : 1);
  });
}

SmallVector<NamedAttribute> attributesToShow(Operation *op) {
  SmallVector<NamedAttribute> shown(op->getAttrDictionary().getValue());
  if (shown.empty())
    return shown;
  OwningOpRef<Operation *> blank = Operation::create(OperationState(op->getLoc(), op->getName()));
  DictionaryAttr defaults = (*blank)->getAttrDictionary();
  llvm::erase_if(shown, [&](NamedAttribute attribute) {
    return defaults.get(attribute.getName()) == attribute.getValue() ||
           (isInherent(op->getName(), attribute) && isPlainWindow(attribute));
  });
  return shown;
}

/// The fewest digits that MLIR reads back as this number; nothing if it needs its own form.
std::optional<std::string> decimalOf(float number) {
  std::array<char, 32> buffer{};
  std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number).ptr);
  double read = 0;
  std::from_chars(text.data(), text.data() + text.size(), read);
  if (!std::isfinite(number) || static_cast<float>(read) != number)
    return std::nullopt;
  if (text.find('.') == std::string::npos)
    text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

/// An operator's own numbers are si64 and f32, which goes without saying.
void printAttribute(OpAsmPrinter &printer, Operation *op, NamedAttribute attribute) {
  printer.printKeywordOrString(attribute.getName().getValue());
  Attribute value = attribute.getValue();
  if (isa<UnitAttr>(value))
    return;
  printer << " = ";
  auto integer = dyn_cast<IntegerAttr>(value);
  auto real = dyn_cast<FloatAttr>(value);
  auto decimal =
      real && real.getType().isF32() ? decimalOf(real.getValue().convertToFloat()) : std::nullopt;
  bool isOwn = isInherent(op->getName(), attribute);
  if (isOwn && integer && integer.getType().isSignedInteger(64))
    printer << integer.getSInt();
  else if (isOwn && decimal)
    printer << *decimal;
  else
    printer << value;
}

void printOperator(Operation *op, OpAsmPrinter &printer) {
  printNodeName(printer, op);
  if (op->getNumOperands() > 0)
    printer << ' ' << op->getOperands();
  if (SmallVector<NamedAttribute> shown = attributesToShow(op); !shown.empty()) {
    printer << " {";
    llvm::interleaveComma(shown, printer,
                          [&](NamedAttribute each) { printAttribute(printer, op, each); });
    printer << '}';
  }
  printer << " : ";
  if (op->getNumResults() == 1 && llvm::all_of(op->getOperandTypes(), [&](Type type) {
        return type == op->getResult(0).getType();
      }))
    printer << op->getResult(0).getType();
  else
    printer.printFunctionalType(op);
  for (Region &region : op->getRegions()) {
    printer << ' ';
    printer.printRegion(region);
  }
}

ParseResult parseOperator(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  NamedAttrList attributes;
  Type type;
  parseNodeName(parser, state);
  if (parser.parseOperandList(operands) || parser.parseOptionalAttrDict(attributes) ||
      parser.parseColonType(type))
    return failure();
  Builder &builder = parser.getBuilder();
  for (NamedAttribute attribute : attributes) {
    Attribute value = attribute.getValue();
    auto typed = isInherent(state.name, attribute) ? dyn_cast<TypedAttr>(value) : nullptr;
    if (typed && isa<IntegerAttr>(value) && typed.getType().isSignlessInteger(64))
      value = builder.getIntegerAttr(builder.getIntegerType(64, /*isSigned=*/true),
                                     cast<IntegerAttr>(value).getValue());
    else if (typed && isa<FloatAttr>(value) && typed.getType().isF64())
      value = builder.getF32FloatAttr(cast<FloatAttr>(value).getValueAsDouble());
    state.addAttribute(attribute.getName(), value);
  }
  // An attribute of the wrong kind would be dropped in silence when the op is made.
  if (failed(state.name.verifyInherentAttrs(state.attributes, [&] {
        return parser.emitError(parser.getNameLoc()) << "'" << state.name << "' op ";
      })))
    return failure();

  auto function = dyn_cast<FunctionType>(type);
  if (!function)
    function = builder.getFunctionType(SmallVector<Type>(operands.size(), type), type);
  state.addTypes(function.getResults());
  if (parser.resolveOperands(operands, function.getInputs(), parser.getNameLoc(), state.operands))
    return failure();
  for (;;) {
    std::unique_ptr<Region> region;
    OptionalParseResult result = parser.parseOptionalRegion(region);
    if (!result.has_value() || failed(*result))
      return result.has_value() ? failure() : success();
    state.addRegion(std::move(region));
  }
}

} // namespace

std::optional<Dialect::ParseOpHook> OnnxDialect::getParseOperationHook(StringRef name) const {
  if (!RegisteredOperationName::lookup(name, getContext()))
    return std::nullopt;
  static constexpr auto parse = [](OpAsmParser &parser, OperationState &state) {
    return parseOperator(parser, state);
  };
  return parse;
}

llvm::unique_function<void(Operation *, OpAsmPrinter &)>
OnnxDialect::getOperationPrinter(Operation *op) const {
  if (!op->isRegistered())
    return nullptr;
  return printOperator;
}

} // namespace stairwell::onnx
