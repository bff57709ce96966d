#include "compiler_core/engine/rewrites/Replay.h"
#include "compiler_core/records/RewriteStages.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/support/errors/Files.h"

#include "compiler_core/engine/tool/InnerPasses.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace stairwell {
namespace {

/// The same question, of the stage that each target's pass was given.
records::LineageRequest aboutOrigins(records::LineageRequest request, Store &store) {
  for (std::string &target : *request.mutable_targets())
    if (const records::StoredStage *stage = store.find(target); stage && !stage->origin().empty())
      target = stage->origin();
  return request;
}

template <typename Ids>
bool hasAnyOf(const records::RelatedOps &related, const Ids &ops) {
  return any_of(ops, [&](int32_t op) { return binary_search(related.ops(), op); });
}

} // namespace

Error Session::addRewriteStage(StringRef key) {
  auto [wholeKey, number] = key.split(rewriteSeparator);
  if (const records::StoredStage *whole = store.find(wholeKey); whole && whole->has_tool_step())
    return addInnerStage(*whole, std::atoi(number.str().c_str()), store, reader, listener);
  return Replay(store, listener).addStage(key);
}

Expected<records::Rewrites> Session::rewrites(StringRef key) {
  if (const records::StoredStage *stage = store.find(key); stage && stage->has_tool_step())
    return innerPassesOf(*stage, store, reader, listener);
  return Replay(store, listener).rewritesOf(key);
}

Expected<OwnedModule> Session::copyAfterRewrite(StringRef key, int rewrite) {
  return Replay(store, listener).moduleAfter(key, rewrite);
}

Expected<records::Stage> Session::stageAfterRewrite(const records::Stage &whole, int rewrite) {
  if (rewrite == 0 && !whole.previous().empty())
    return store.find(whole.previous())->stage();
  Expected<records::Rewrites> all = rewrites(whole.key());
  if (!all)
    return all.takeError();
  if (rewrite > all->rewrites_size())
    return badInput("there is no rewrite {0}: {1} makes {2}", rewrite, whole.pass(),
                    all->rewrites_size());
  return stageAtRewrite(whole, rewrite, all->rewrites_size());
}

Expected<records::Remarks> Session::remarks(const records::RemarksRequest &request) {
  const records::LineageRequest &about = request.about();
  records::Lineage related;
  if (!about.ops().empty() || !about.node().empty())
    if (Error error = trace(aboutOrigins(about, store)).moveInto(related))
      return error;
  records::Remarks all;
  for (auto [position, key] : enumerate(about.targets())) {
    Expected<records::Remarks> own = Replay(store, listener).remarksOf(key);
    if (!own)
      return own.takeError();
    for (records::Remark &remark : *own->mutable_remarks())
      if (related.stages().empty() ||
          (about.node().empty() ? hasAnyOf(related.stages(position), remark.ops())
                                : is_contained(remark.nodes(), about.node())))
        *all.add_remarks() = std::move(remark);
  }
  return all;
}

Expected<records::PatternHistory> Session::patterns(const records::PatternHistoryRequest &request) {
  Expected<records::Lineage> after = trace(request.ops());
  if (!after)
    return after.takeError();
  Expected<records::Lineage> before = trace(aboutOrigins(request.ops(), store));
  if (!before)
    return before.takeError();
  records::PatternHistory history;
  for (auto [made, given] : zip(after->stages(), before->stages())) {
    if (!made.touched() || !store.find(made.stage())->has_step())
      continue;
    Expected<records::Rewrites> all = rewrites(made.stage());
    if (!all)
      return all.takeError();
    DenseMap<int32_t, records::PatternHistory::Use *> uses;
    for (auto [position, rewrite] : enumerate(all->rewrites())) {
      if (!hasAnyOf(given, rewrite.ops()))
        continue;
      records::PatternHistory::Use *&use = uses[rewrite.pattern()];
      if (!use) {
        use = history.add_uses();
        use->set_stage(made.stage());
        use->set_pattern(all->names(rewrite.pattern()));
        use->set_first(position + 1);
        use->set_rewrites(all->rewrites_size());
      }
      use->set_times(use->times() + 1);
    }
  }
  return history;
}

} // namespace stairwell
