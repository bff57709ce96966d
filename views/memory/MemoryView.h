#pragma once

#include "compiler_core/records/MemoryPlan.pb.h"
#include "views/frame/View.h"

class QComboBox;
class QLabel;
class QToolBar;

namespace stairwell {

class Banner;
class FrontierPage;
class PlanPanel;

/// The memory pool of the current stage, or the buffers of an open CSV file.
class MemoryView : public View {
  Q_OBJECT

public:
  explicit MemoryView(Workbench &workbench);

  /// As SVG, PNG, CSV or JSON, by the name's ending.
  void exportTo(const QString &path);

protected:
  void refresh() override;

private:
  QToolBar *makeControls();
  QComboBox *makeStrategyBox(const QString &name, const QString &firstChoice);
  bool isCsvOpen() const;
  const records::Stage *stageToShow() const;
  void receive(records::MemoryPlan &plan);
  void present(records::MemoryPlan plan, std::optional<records::MemoryPlan> compared);
  void showSizeFields();
  void forgetPlan();
  void showProblem(const QString &message);
  bool showsCurrentStage() const;
  void updateNote();
  void followSelection();
  void askForExport();

  Channel planChannel, comparedChannel, saveChannel;
  /// What the panel shows or is waiting for.
  records::MemoryRequest request;
  QString comparedStrategy;
  /// The values that the user has typed.
  std::map<std::string, int64_t> sizes;
  QStringList sizeNames;
  /// Whether the panel already shows the pick, as the user made it there.
  bool pickedHere = false;

  FrontierPage *frontier;
  PlanPanel *panel;
  Placeholder *placeholder;
  Banner *problem;
  QComboBox *strategyBox = nullptr, *comparedBox = nullptr;
  QWidget *sizeFields = nullptr;
  QLabel *note = nullptr;
  QList<QAction *> planActions;
};

} // namespace stairwell
