#pragma once

#include "views/graph/GraphIndex.h"

#include <QTextBrowser>

namespace stairwell {

/// Tells about one node: its attributes, its neighbours and its weights.
class Inspector : public QTextBrowser {
  Q_OBJECT

public:
  Inspector();

  /// `details` is empty for a node that has no op of its own.
  void showNode(const GraphIndex &nodes, int node, const records::OpDetails &details);

Q_SIGNALS:
  void nodeChosen(int node);

private:
  QString weightSection(const records::OpDetails::Weight &weight, int position);
};

} // namespace stairwell
