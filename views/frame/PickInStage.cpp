#include "views/frame/PickInStage.h"

#include "compiler_core/records/Lineage.pb.h"

namespace stairwell {

const std::vector<int> &PickInStage::opsIn(const std::string &stageKey) {
  if (stageKey == stage && selection.pick() == pick)
    return ops;
  stage = stageKey;
  pick = selection.pick();
  channel.drop();
  const bool isKnown = pick.stage == stage && pick.node.empty();
  ops = isKnown ? pick.ops : std::vector<int>();
  isAsking = !isKnown && !pick.isEmpty() && !stage.empty();
  if (isAsking)
    channel.ask(selection.lineageRequest({stage}), [this](const records::Lineage &lineage) {
      for (const records::RelatedOps &related : lineage.stages())
        ops.assign(related.ops().begin(), related.ops().end());
      isAsking = false;
      Q_EMIT arrived();
    });
  return ops;
}

} // namespace stairwell
