#pragma once

#include "compiler_core/records/Profile.pb.h"
#include "views/frame/PickInStage.h"
#include "views/frame/View.h"

namespace stairwell {

class Roofline;
class SortedTable;

/// The kernels of the last profile against the machine's limits, and by what they could give back.
class RooflineView : public View {
  Q_OBJECT

public:
  explicit RooflineView(Workbench &workbench);

protected:
  void refresh() override;

private:
  SortedTable *makeTable();
  void measure(bool measuresRoofs);

  Channel channel;
  PickInStage picked;
  records::Profile profile;
  Roofline *plot;
  SortedTable *table;
  Placeholder *placeholder;
  QAction *startAction, *roofsAction;
};

} // namespace stairwell
