#pragma once

#include "views/frame/View.h"

class QLabel;
class QTreeWidget;

namespace stairwell {
namespace records {
class Lineage;
class PatternHistory;
} // namespace records

/// The passes that touched what is selected, and their patterns that did.
class HistoryView : public View {
  Q_OBJECT

public:
  explicit HistoryView(Workbench &workbench);

protected:
  void refresh() override;

private:
  void list(const records::Lineage &lineage);
  void addPatterns(const records::PatternHistory &history);
  void markCurrentStage();

  Channel channel, patternChannel;
  QLabel *origin;
  QTreeWidget *passes;
  Placeholder *placeholder;
};

} // namespace stairwell
