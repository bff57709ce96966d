#pragma once

#include "compiler_core/records/Graph.pb.h"

#include <string_view>

namespace stairwell {

/// The font sizes, in pixels, that the boxes leave room for.
inline constexpr int titleFontSize = 12, rowFontSize = 11;
inline constexpr float titleHeight = 22;

/// An estimate on the wide side, since the core has no fonts.
float titleWidth(std::string_view title);

/// Gives a closed node, its rows and its outputs their boxes, from (0, 0). The outputs hang below
/// the node's own box. Returns the box around them all.
records::Graph::Box arrangeNode(records::Graph::Node &node);

void setBox(records::Graph::Box &box, float x, float y, float width, float height);

/// Moves all the boxes of one node.
void moveNode(records::Graph::Node &node, float x, float y);

} // namespace stairwell
