#include "compiler_core/queries/graph/NodeBuilder.h"

#include "compiler_core/queries/graph/NodeText.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "llvm/ADT/StringExtras.h"

namespace stairwell {

namespace {

using Node = records::Graph::Node;
using Row = records::Graph::Row;

bool isFused(mlir::Operation *op) { return op->getName().getStringRef() == "kernel.formula"; }

/// The ops that were fused into `op`, as its label or its kernel's name tells them.
std::vector<std::string> fusedOpsOf(mlir::Operation *op, mlir::Operation *callee) {
  std::vector<std::string> titles;
  llvm::StringRef label;
  if (auto own = op->getAttrOfType<mlir::StringAttr>(isFused(op) ? "label" : "krnl.label"))
    label = own;
  else if (callee)
    if (auto [stem, number] = mlir::SymbolTable::getSymbolName(callee).getValue().rsplit('_');
        !number.empty() && llvm::all_of(number, llvm::isDigit) && !stem.contains('.'))
      label = stem;
  for (llvm::StringRef part : llvm::split(label, '_'))
    if (!part.empty())
      titles.push_back(validText(part));
  return titles;
}

/// Each kind once, without those that only move data if any does more.
std::vector<std::string> essenceOf(llvm::ArrayRef<std::string> titles) {
  auto moves = [](llvm::StringRef title) { return categoryOf(title) == Node::MOVEMENT; };
  bool onlyMoves = llvm::all_of(titles, moves);
  std::vector<std::string> kinds;
  for (llvm::StringRef title : titles)
    if ((onlyMoves || !moves(title)) && !llvm::is_contained(kinds, title))
      kinds.push_back(title.str());
  return kinds;
}

} // namespace

int NodeBuilder::endOf(mlir::Operation *op) const {
  for (mlir::Region &region : llvm::reverse(op->getRegions()))
    for (mlir::Block &block : llvm::reverse(region))
      if (!block.empty())
        return endOf(&block.back());
  return ids.idOf(op) + 1;
}

int NodeBuilder::addNode(int parent, Node::Kind kind, const std::string &title,
                         mlir::Operation *op) {
  int index = graph.nodes_size();
  Node &added = *graph.add_nodes();
  added.set_kind(kind);
  added.set_title(title);
  added.set_parent(parent);
  (*this)[parent].add_children(index);
  if (op) {
    added.set_op(ids.idOf(op));
    added.set_end_op(endOf(op));
    for (llvm::StringRef name : namesOf(op))
      added.add_names(validText(name, 1000));
  }
  std::string key = (*this)[parent].key() + "/" + (added.names().empty() ? title : added.names(0));
  int earlier = keyCounts[key]++;
  added.set_key(earlier == 0 ? key : key + "#" + std::to_string(earlier));
  return index;
}

void NodeBuilder::addRow(int index, Row::Kind kind, const std::string &text, int target) {
  Row &row = *(*this)[index].add_rows();
  row.set_kind(kind);
  row.set_text(text);
  row.set_target(target);
}

llvm::SmallVector<llvm::StringRef> NodeBuilder::namesOf(mlir::Operation *op) const {
  llvm::SmallVector<llvm::StringRef> names = nodeNames(op->getLoc());
  auto *main = llvm::find_if(names, [&](llvm::StringRef name) {
    auto found = outline.find(name);
    return names.size() > 1 && found != outline.end() &&
           categoryOf(found->second.kind) == Node::CONTRACTION;
  });
  if (main != names.end())
    std::rotate(names.begin(), main, main + 1);
  return names;
}

std::vector<std::string> NodeBuilder::kindsIn(mlir::Operation *op) const {
  std::vector<std::string> kinds;
  if (op->getName().getDialectNamespace() == "onnx")
    return kinds;
  for (llvm::StringRef name : namesOf(op))
    if (auto found = outline.find(name);
        found != outline.end() && !llvm::is_contained(kinds, found->second.kind))
      kinds.push_back(found->second.kind);
  return kinds;
}

int NodeBuilder::addOpNode(mlir::Operation *op, int parent) {
  mlir::FunctionOpInterface callee = access.calleeOf(op);
  bool hasBody = callee || llvm::any_of(op->getRegions(), [](auto &body) { return !body.empty(); });
  std::vector<std::string> kinds, ranges;
  if (parent == 0 || isFused(op) || bandHeightOf(op->getParentOp()))
    kinds = kindsIn(op);
  // A product or a convolution becomes several steps, of which only one deserves its name.
  std::vector<std::string> fused = fusedOpsOf(op, callee);
  if (!fused.empty() && !kinds.empty() && categoryOf(kinds.front()) == Node::CONTRACTION)
    kinds = essenceOf(fused);
  std::string title = kinds.empty() ? opTitle(op) : joinedTitle(kinds);
  int index = addNode(parent, hasBody ? Node::REGION : Node::OP, title, op);
  (*this)[index].set_category(categoryOf(title));

  std::string detail = isFused(op) ? joinedTitle(fused) : opTitle(op);
  if (detail == title)
    detail.clear();
  if (auto call = mlir::dyn_cast<mlir::CallOpInterface>(op))
    if (auto symbol = mlir::dyn_cast<mlir::SymbolRefAttr>(call.getCallableForCallee()))
      detail = "@" + validText(symbol.getLeafReference());
  if (auto symbol = op->getAttrOfType<mlir::SymbolRefAttr>("callee"); symbol && !op->isRegistered())
    detail = "@" + validText(symbol.getLeafReference());
  if (mlir::IntegerAttr rows = bandHeightOf(op))
    detail = "bands of height " + std::to_string(rows.getInt());
  else if (bodyOfNest(op, ranges))
    detail += (detail.empty() ? "" : " ") + llvm::join(ranges, "×");
  if (!detail.empty())
    addRow(index, Row::DETAIL, detail);
  if (callee) {
    (*this)[index].set_callee_op(ids.idOf(callee));
    (*this)[index].set_callee_end_op(endOf(callee));
  }
  auto wish = request.open().find((*this)[index].key());
  (*this)[index].set_open(hasBody && wish != request.open().end() && wish->second);
  return index;
}

void NodeBuilder::connect(int index, const Sources &from) {
  for (auto [source, output] : from) {
    records::Graph::Source &input = *(*this)[index].add_inputs();
    input.set_node(source);
    input.set_output(output);
  }
}

} // namespace stairwell
