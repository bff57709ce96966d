#include "compiler_core/queries/graph/NodeBoxes.h"

#include <cmath>

namespace stairwell {
namespace {

using Graph = records::Graph;

constexpr float rowHeight = 16, outputHeight = 16, outputGap = 7, padding = 9;
constexpr float narrowestNode = 64, widestText = 300;
/// For the sign that says that a node opens, and for a group's number of nodes.
constexpr float openerWidth = 16, countWidth = 34;

/// In units of the font's size, after DejaVu Sans, which is among the widest.
float textWidth(std::string_view text) {
  float width = 0;
  for (char character : text) {
    auto byte = static_cast<unsigned char>(character);
    if (byte >= 0xE3)
      width += 1;
    else if (byte >= 0xC0)
      width += 0.8F;
    else if (std::string_view(" .,:;/[]()'!|ijlftrI-").find(character) != std::string_view::npos)
      width += 0.37F;
    else if (std::string_view("mwMW@%+").find(character) != std::string_view::npos)
      width += 0.95F;
    else if (byte < 0x80)
      width += byte >= 'A' && byte <= 'Z' ? 0.72F : 0.64F;
  }
  return width;
}

float rowWidth(std::string_view text) {
  return std::min(textWidth(text) * rowFontSize, widestText);
}

} // namespace

float titleWidth(std::string_view title) {
  constexpr float boldness = 1.13F;
  return std::min(textWidth(title) * titleFontSize * boldness, widestText) + 2 * padding +
         openerWidth;
}

void setBox(Graph::Box &box, float x, float y, float width, float height) {
  box.set_x(x);
  box.set_y(y);
  box.set_width(width);
  box.set_height(height);
}

Graph::Box arrangeNode(Graph::Node &node) {
  float width = titleWidth(node.title());
  if (node.kind() == Graph::Node::GROUP)
    width += countWidth;
  else if (node.kind() != Graph::Node::REGION)
    width -= openerWidth;
  for (const Graph::Row &row : node.rows())
    width = std::max(width, rowWidth(row.text()) + 2 * padding);
  width = 2 * std::ceil(std::max(width, narrowestNode) / 2);
  float outputsWidth = 0;
  for (const Graph::Output &output : node.outputs())
    outputsWidth += std::ceil(rowWidth(output.label())) + 2 * padding;

  float whole = std::max(width, outputsWidth), left = (whole - width) / 2;
  float y = node.kind() == Graph::Node::GROUP ? titleHeight + 8 : titleHeight;
  setBox(*node.mutable_title_box(), left, 0, width, y);
  y += node.rows().empty() ? 0 : 2;
  for (Graph::Row &row : *node.mutable_rows()) {
    setBox(*row.mutable_box(), left, y, width, rowHeight);
    y += rowHeight;
  }
  y += node.rows().empty() ? 0 : 3;
  setBox(*node.mutable_box(), left, 0, width, y);

  float x = (whole - outputsWidth) / 2;
  for (Graph::Output &output : *node.mutable_outputs()) {
    float slot = std::ceil(rowWidth(output.label())) + 2 * padding;
    setBox(*output.mutable_box(), x + 2, y + outputGap, slot - 4, outputHeight);
    x += slot;
  }
  Graph::Box bounds;
  setBox(bounds, 0, 0, whole, node.outputs().empty() ? y : y + outputGap + outputHeight);
  return bounds;
}

void moveNode(Graph::Node &node, float x, float y) {
  auto move = [&](Graph::Box *box) {
    box->set_x(box->x() + x);
    box->set_y(box->y() + y);
  };
  move(node.mutable_box());
  move(node.mutable_title_box());
  for (Graph::Row &row : *node.mutable_rows())
    move(row.mutable_box());
  for (Graph::Output &output : *node.mutable_outputs())
    if (output.has_box())
      move(output.mutable_box());
}

} // namespace stairwell
