#pragma once

#include "views/frame/View.h"

class QLabel;
class QTreeWidget;

namespace stairwell {
namespace records {
class Lineage;
} // namespace records

/// The passes that touched what is selected.
class HistoryView : public View {
  Q_OBJECT

public:
  explicit HistoryView(Workbench &workbench);

protected:
  void refresh() override;

private:
  void list(const records::Lineage &lineage);
  void markCurrentStage();

  Channel channel;
  QLabel *origin;
  QTreeWidget *passes;
  Placeholder *placeholder;
};

} // namespace stairwell
