#pragma once

#include "compiler_core/records/KernelGroups.h"
#include "views/comparison/Summary.h"
#include "views/frame/View.h"

class QComboBox;
class QLabel;
class QToolBar;

namespace stairwell {

class Banner;
class KernelChoice;
class SortedTable;

/// Any two of the kept variants and the current recipe, side by side, kernel against kernel.
/// VariantCommands.cpp has what keeps, renames and removes them.
class ComparisonView : public View {
  Q_OBJECT

public:
  explicit ComparisonView(Workbench &workbench);

Q_SIGNALS:
  /// With variant A, which is pinned by then.
  void wantsIrCompared();

protected:
  void refresh() override;

private:
  QToolBar *makeControls();
  SortedTable *makeTable();
  void keepCurrent();
  void renameVariant();
  void removeVariant();
  /// Calls `use` with the position of the one that the user chooses.
  void chooseVariant(const QString &prompt, const std::function<void(int)> &use);
  void listVariants();

  void follow();
  void compileNext();
  void measurePool();
  void timeByTurns();
  void showKernels();
  records::MeasureRequest requestFor(const records::Recipe &recipe) const;

  Channel compileChannel, poolChannel, runChannel;
  std::array<Contender, 2> both;
  /// Of these two.
  std::optional<records::Comparison> turns;
  std::vector<KernelGroup> groups;
  /// The stages so far of the one that is being compiled, and which it is.
  Compilation::Result arriving;
  int arrivingSide = 0;
  std::string stageOfPool;
  bool comparesIrOnceCompiled = false;

  std::array<QComboBox *, 2> choices{};
  QAction *keep = nullptr, *runBoth = nullptr, *stop = nullptr;
  QList<QAction *> needVariants;
  KernelChoice *kernelChoice = nullptr;
  QLabel *status;
  Banner *problem;
  Summary *summary;
  SortedTable *table;
  Placeholder *placeholder, *noKernels;
};

} // namespace stairwell
