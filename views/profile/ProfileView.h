#pragma once

#include "compiler_core/records/KernelGroups.h"
#include "compiler_core/records/Profile.pb.h"
#include "views/frame/PickInStage.h"
#include "views/frame/View.h"

#include <QHash>

class QLabel;
class QToolBar;

namespace stairwell {

class Banner;
class KernelChoice;
class SortedTable;
class Timeline;

/// The time that each kernel takes, as a timeline and a table.
class ProfileView : public View {
  Q_OBJECT

public:
  explicit ProfileView(Workbench &workbench);

  const records::Profile &profile() const { return result; }
  void exportTrace(const QString &path);

Q_SIGNALS:
  /// By ONNX node, for each of its kernels in order. A kernel's time is shared evenly among its
  /// nodes. Empty for no profile.
  void heatChanged(const QHash<QString, QList<double>> &milliseconds);

protected:
  void refresh() override;

private:
  QToolBar *makeControls();
  SortedTable *makeTable();
  void start();
  void setProfile(records::Profile profile);
  /// Shows the profile of the current recipe if there is one, and otherwise keeps the last.
  void followRecipe();
  void listKernels();
  void updateActions();
  void pick(const std::vector<int> &kernels);

  Channel channel, saveChannel;
  PickInStage picked;
  records::Profile result;
  std::vector<KernelGroup> groups;
  bool isOutdated = false;
  /// A new profile opens at its slowest kernel, whatever is selected.
  bool staysAtTop = false;
  KernelChoice *kernelChoice = nullptr;
  Timeline *timeline;
  SortedTable *table;
  Placeholder *placeholder;
  Banner *problem;
  QLabel *summary, *totals;
  QAction *startAction = nullptr, *stopAction = nullptr, *exportAction = nullptr;
};

} // namespace stairwell
