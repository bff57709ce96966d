#pragma once

#include "views/frame/Selection.h"

namespace stairwell {

/// What the pick is in a stage that need not be the current one. Node names cannot tell that: one
/// node may become several kernels, and one kernel may serve several nodes.
class PickInStage : public QObject {
  Q_OBJECT

public:
  PickInStage(const Selection &selection, Workers &workers)
      : selection(selection), channel(workers, Lane::Query) {}

  /// Op ids, ascending. It is empty at first, if a worker has to be asked.
  const std::vector<int> &opsIn(const std::string &stageKey);
  bool isWaiting() const { return isAsking; }

Q_SIGNALS:
  void arrived();

private:
  const Selection &selection;
  Channel channel;
  Selection::Pick pick;
  std::string stage;
  std::vector<int> ops;
  bool isAsking = false;
};

} // namespace stairwell
