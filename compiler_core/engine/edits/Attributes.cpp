#include "compiler_core/engine/edits/Attributes.h"

#include "compiler_core/engine/Edits.h"
#include "compiler_core/stages/text/StagePrinter.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace stairwell {
namespace {

/// A selected node includes the ops in its regions and its weights, which are not what is meant.
SmallVector<Operation *> meantOps(const OpIds &ids,
                                  const google::protobuf::RepeatedField<int32_t> &selected) {
  SmallVector<Operation *> ops;
  for (int32_t id : selected)
    if (Operation *op = ids.op(id); op && (ops.empty() || !ops.back()->isAncestor(op) ||
                                           ops.back()->getName() == op->getName()))
      ops.push_back(op);
  auto isConstant = [](Operation *op) { return op->hasTrait<OpTrait::ConstantLike>(); };
  if (!llvm::all_of(ops, isConstant))
    llvm::erase_if(ops, isConstant);
  return ops;
}

bool mayHave(Operation *op, StringRef name) {
  // An attribute that an op does not declare has a dialect's prefix.
  return name.contains('.') || !op->isRegistered() || op->hasAttr(name) ||
         llvm::is_contained(op->getName().getAttributeNames(), name);
}

/// People leave out types and quotes, so each way of reading the text is tried.
SmallVector<Attribute> readingsOf(StringRef text, Attribute old, MLIRContext &context) {
  DiagnosticCollector unheard(context);
  SmallVector<std::string> spellings;
  const bool isWhole = !text.empty() && llvm::all_of(text.ltrim('-'), llvm::isDigit);
  const std::string asFloat = (text + (isWhole ? ".0" : "")).str();
  if (auto typed = dyn_cast_if_present<TypedAttr>(old); typed && !isa<StringAttr>(old)) {
    std::string type;
    llvm::raw_string_ostream(type) << typed.getType();
    spellings.push_back((isa<FloatAttr>(old) ? asFloat : text.str()) + " : " + type);
  }
  llvm::append_values(spellings, text.str(), (text + " : si64").str(), (text + " : i32").str(),
                      asFloat + " : f32", asFloat, ("array<i64: " + text.trim("[]") + ">").str());
  SmallVector<Attribute> readings;
  for (const std::string &spelling : spellings)
    if (Attribute attribute = parseAttribute(spelling, &context))
      readings.push_back(attribute);
  if (readings.empty() || isa_and_present<StringAttr>(old))
    readings.push_back(StringAttr::get(&context, text));
  return readings;
}

llvm::Error setOn(Operation *op, StringRef name, StringRef text) {
  if (text.empty()) {
    op->removeAttr(name);
    return llvm::Error::success();
  }
  std::string complaint = "it takes another kind of value";
  bool isFirst = true;
  for (Attribute value : readingsOf(text, op->getAttr(name), *op->getContext())) {
    op->setAttr(name, value);
    // A declared attribute of the wrong class is dropped without a word.
    if (op->getAttr(name) != value)
      continue;
    DiagnosticCollector diagnostics(*op->getContext());
    if (succeeded(verify(op, /*verifyRecursively=*/false)))
      return llvm::Error::success();
    if (std::exchange(isFirst, false))
      complaint = toDiagnostics(diagnostics.takeError("")).front().message();
  }
  return badInput("'{0}' of {1} cannot be {2}: {3}", name, op->getName().getStringRef(), text,
                  complaint);
}

} // namespace

llvm::Expected<records::Step> setAttributes(const records::SetAttributeRequest &request,
                                            StageReader &reader) {
  llvm::Expected<OwnedModule> module = reader.read(request.stage());
  if (!module)
    return module.takeError();
  const OpIds ids(module->get());
  for (const auto &[spelled, value] : request.values()) {
    const StringRef name = StringRef(spelled).trim();
    SmallVector<Operation *> ops = meantOps(ids, request.ops());
    llvm::erase_if(ops, [&](Operation *op) { return name.empty() || !mayHave(op, name); });
    if (ops.empty())
      return badInput("none of the ops has an attribute '{0}'", name);
    for (Operation *op : ops)
      if (llvm::Error error = setOn(op, name, StringRef(value).trim()))
        return error;
  }
  if (DiagnosticCollector diagnostics(module->context()); failed(verify(module->get())))
    return diagnostics.takeError("the IR would not verify");
  records::Step edit;
  edit.set_edited_text(printStage(ids).text());
  if (llvm::Error error = editBaseOf(request.stage(), reader).moveInto(*edit.mutable_base()))
    return error;
  return edit;
}

llvm::Expected<records::Attributes> attributesOf(const records::AttributesRequest &request,
                                                 StageReader &reader) {
  auto loaded = reader.load(request.stage());
  if (!loaded)
    return loaded.takeError();
  const SmallVector<Operation *> ops = meantOps((*loaded)->ids, request.ops());
  llvm::MapVector<StringAttr, SetVector<Attribute>> values;
  for (Operation *op : ops) {
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (!isa<DenseResourceElementsAttr>(attribute.getValue()))
        values[attribute.getName()].insert(attribute.getValue());
    for (StringAttr declared : op->getName().getAttributeNames())
      values[declared];
  }
  records::Attributes found;
  found.set_ops(ops.size());
  for (auto &[name, all] : values) {
    if (name == "operandSegmentSizes")
      continue;
    records::Attributes::Attribute &attribute = *found.add_attributes();
    attribute.set_name(name.str());
    if (all.size() == 1)
      llvm::raw_string_ostream(*attribute.mutable_value()) << all.front();
  }
  return found;
}

records::OpNames registeredOpNames() {
  OwnedModule owner;
  owner.context().loadAllAvailableDialects();
  records::OpNames names;
  for (RegisteredOperationName name : owner.context().getRegisteredOperations())
    names.add_names(name.getStringRef().str());
  return names;
}

} // namespace stairwell
