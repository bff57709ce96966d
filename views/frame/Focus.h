#pragma once

#include "compiler_core/records/Focus.pb.h"
#include "views/frame/Selection.h"

namespace stairwell {

/// The one kernel that every view is narrowed to, if any. It lasts through changes of the recipe.
class Focus : public QObject {
  Q_OBJECT

public:
  Focus(Compilation &compilation, Selection &selection, Workers &workers);

  /// To the kernel around what is selected. `then` is called once the views have been told.
  void narrow(std::function<void()> then = {});
  void widen();

  bool isOn() const { return !found.stages().empty(); }
  /// Whether the selection is still the one that chose the kernel.
  bool isOnPick() const { return isOn() && selection.pick() == chosen; }
  const records::Focus &record() const { return found; }
  QString title() const;
  /// Null with no focus, and for a stage in the middle of a pass or of another recipe.
  const records::Focus::InStage *in(const std::string &stageKey) const;
  /// Whether a stage's pass changed the kernel. True of all stages with no focus.
  bool isTouchedBy(const records::Stage &stage) const;
  /// True of any nodes with no focus.
  bool hasAnyOf(const std::vector<std::string> &nodes) const;

Q_SIGNALS:
  void changed();
  void failed(const QString &message);

private:
  void ask(std::function<void()> then);

  Compilation &compilation;
  Selection &selection;
  Channel channel;
  Selection::Pick chosen;
  records::FocusRequest request;
  records::Focus found;
  std::map<std::string, int> positions;
};

} // namespace stairwell
