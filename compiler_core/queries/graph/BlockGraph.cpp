#include "compiler_core/queries/graph/BlockGraph.h"

#include "compiler_core/queries/graph/GraphLayout.h"
#include "compiler_core/queries/graph/NodeText.h"
#include "compiler_core/stages/text/ScannedText.h"
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

using namespace llvm;

namespace stairwell {

namespace {

using Node = records::Graph::Node;

constexpr size_t mostRows = 6, longestRow = 60;

struct BasicBlock {
  StringRef label;
  int32_t first = 0, end = 0;
  SmallVector<StringRef> instructions, successors;
};

/// `7:`, `"a b":` or `bb.3.loop (%ir-block.7):`; empty for any other line.
StringRef labelOf(StringRef line) {
  line = line.split(';').first.rtrim();
  if (line.starts_with(" ") || line.starts_with("#") || !line.consume_back(":"))
    return {};
  if (line.contains("bb.") && (line.starts_with("bb.") || line.contains('\t')))
    return line.slice(line.find("bb."), line.find_first_not_of("0123456789", line.find("bb.") + 3));
  return line.contains(' ') && !line.starts_with("\"") ? StringRef() : line.trim('"');
}

void addSuccessors(StringRef line, BasicBlock &block) {
  StringRef mark = line.starts_with("successors:") ? "%" : "label %";
  for (StringRef rest : drop_begin(split(line.split(';').first, mark)))
    block.successors.push_back(rest.consume_front("\"")
                                   ? rest.split('"').first
                                   : rest.take_front(rest.find_first_of(" ,(]")));
}

std::vector<BasicBlock> blocksOf(ArrayRef<StringRef> lines, int32_t first, int32_t end) {
  std::vector<BasicBlock> blocks;
  const bool isMachineCode = lines[first].starts_with("#");
  for (int32_t index = first; index < end; ++index) {
    StringRef line = lines[index];
    const StringRef label = labelOf(line);
    // Machine instructions may follow their slot's number.
    if (isMachineCode && line.contains('\t') && label.empty())
      line = line.split('\t').second;
    const bool isInstruction = (line.starts_with(" ") || line.starts_with("\t")) &&
                               !line.trim().empty() && !line.trim().starts_with(";");
    if (!label.empty() || (blocks.empty() && isInstruction && !isMachineCode))
      blocks.push_back(
          {.label = label.empty() ? "entry" : label, .first = index, .end = index + 1});
    if (blocks.empty() || !isInstruction)
      continue;
    line = line.trim();
    blocks.back().end = index + 1;
    addSuccessors(line, blocks.back());
    if (!line.starts_with("successors:") && !line.starts_with("liveins:"))
      blocks.back().instructions.push_back(line);
  }
  return blocks;
}

/// In reverse post-order, so that only the edges that close loops run backward.
std::vector<int> orderOf(ArrayRef<BasicBlock> blocks, const StringMap<int> &positions) {
  std::vector<int> order;
  std::vector<bool> isSeen(blocks.size());
  for (int root = 0; root < std::ssize(blocks); ++root) {
    const size_t start = order.size();
    std::vector<std::pair<int, size_t>> path;
    auto enter = [&](int block) {
      if (block >= 0 && !isSeen[block]) {
        isSeen[block] = true;
        path.emplace_back(block, blocks[block].successors.size());
      }
    };
    for (enter(root); !path.empty();) {
      if (auto &[block, left] = path.back(); left > 0) {
        auto next = positions.find(blocks[block].successors[--left]);
        enter(next == positions.end() ? -1 : next->second);
      } else {
        order.push_back(block);
        path.pop_back();
      }
    }
    std::reverse(order.begin() + start, order.end());
  }
  return order;
}

void describe(const BasicBlock &block, Node &node) {
  node.set_title(validText(block.label));
  node.set_key("/" + node.title());
  node.set_op(block.first);
  node.set_end_op(block.end);
  auto addRow = [&](StringRef text) { node.add_rows()->set_text(validText(text, longestRow)); };
  ArrayRef<StringRef> all = block.instructions;
  for (StringRef instruction : all.take_front(all.size() > mostRows ? mostRows - 2 : mostRows))
    addRow(instruction);
  if (all.size() > mostRows) {
    addRow("… " + std::to_string(all.size() - mostRows + 1) + " more");
    addRow(all.back());
  }
}

} // namespace

Expected<records::Graph> drawBlocks(const records::StageText &text,
                                    const records::GraphRequest &request) {
  const std::vector<StringRef> lines = splitLines(text.text());
  records::Graph graph;
  graph.set_control_flow(true);
  int32_t first = 0, end = lines.size();
  for (const records::StageText::Function &function : text.functions()) {
    graph.add_functions(validText(function.name()));
    if (graph.functions_size() == 1 || function.name() == request.function()) {
      graph.set_function(validText(function.name()));
      first = function.first_line();
      end = function.last_line() + 1;
    }
  }
  Node &root = *graph.add_nodes();
  root.set_kind(Node::GROUP);
  root.set_title(graph.function());
  root.set_open(true);

  const std::vector<BasicBlock> blocks =
      first < end ? blocksOf(lines, first, end) : std::vector<BasicBlock>();
  StringMap<int> positions;
  for (auto [position, block] : enumerate(blocks)) {
    positions.try_emplace(block.label, position);
    describe(block, *graph.add_nodes());
  }
  for (int position : orderOf(blocks, positions)) {
    root.add_children(position + 1);
    for (StringRef label : blocks[position].successors) {
      auto next = positions.find(label);
      if (next == positions.end())
        continue;
      Node &user = *graph.mutable_nodes(next->second + 1);
      if (next->second == position)
        user.set_title(validText(label) + " ↻");
      records::Graph::Source &source = *user.add_inputs();
      source.set_node(position + 1);
      source.set_output(-1);
    }
  }
  if (Error error = layOutGraph(graph))
    return error;
  return graph;
}

} // namespace stairwell
