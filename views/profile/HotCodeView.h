#pragma once

#include "compiler_core/records/HotCode.pb.h"
#include "views/frame/View.h"

class QLabel;

namespace stairwell {

class SortedTable;

/// Where the running model spends its time, by inner loop.
class HotCodeView : public View {
  Q_OBJECT

public:
  explicit HotCodeView(Workbench &workbench);

  const records::HotCode &hotCode() const { return hot; }

Q_SIGNALS:
  /// Of the stage on show. One with no stage voids those before it.
  void heatFound(const stairwell::records::Heat &heat);

protected:
  void refresh() override {}

private:
  SortedTable *makeTable();
  void start();
  void setHotCode(records::HotCode found);
  void askForHeat();
  void showLoop(int loop);

  Channel channel, heatChannel;
  records::HotCode hot;
  SortedTable *table;
  QLabel *summary;
  Placeholder *placeholder;
  QAction *startAction, *clearAction;
};

} // namespace stairwell
