#pragma once

#include "compiler_core/records/Stage.pb.h"

// The IR in the middle of a pass is a stage too. Any request may name it, and it is made then.

namespace stairwell {

inline constexpr char rewriteSeparator = '@';

/// The stage after the first `rewrite` of the `count` rewrites that make `whole`, from 1.
inline records::Stage stageAtRewrite(const records::Stage &whole, int rewrite, int count) {
  auto keyOf = [&](int index) { return whole.key() + rewriteSeparator + std::to_string(index); };
  records::Stage stage = whole;
  if (rewrite > 1)
    stage.set_previous(keyOf(rewrite - 1));
  if (rewrite < count) {
    stage.set_key(keyOf(rewrite));
    stage.set_content(stage.key());
    stage.set_changed(true);
    stage.set_can_run(false);
    stage.set_can_be_edited(false);
  }
  return stage;
}

} // namespace stairwell
