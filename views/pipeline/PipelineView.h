#pragma once

#include "views/frame/View.h"
#include "views/pipeline/PassLibrary.h"
#include "views/pipeline/PipelineModel.h"

namespace stairwell {

class PipelineList;

/// The list of passes, with the commands that step through it and those that change it.
class PipelineView : public View {
  Q_OBJECT

public:
  explicit PipelineView(Workbench &workbench);

  OpenPass &openPass() { return pass; }

protected:
  void refresh() override;

private:
  void addSteppingCommands();
  void addChangingCommands();
  /// To the nearest stage in that direction, or the nearest that changed something.
  void step(int direction, bool skipsUnchanged);
  /// False for a stage that is idle and hidden, or that leaves the focus as it was.
  bool isListed(const records::Stage &stage) const;
  void chooseStage();
  void chooseRow(const QModelIndex &index);
  void watchOpenPass();

  /// The step that the commands act on; -1 if none.
  int currentStep() const;
  /// Makes an undoable change to the steps, and goes to the step whose position `change` returns.
  void changeSteps(const QString &description, std::function<int(records::Pipeline &)> change);
  void toggleStep(int position);
  void moveStep(int from, int to);
  void removeStep(int position);
  void addPass();
  void editOptions();
  void editAsText();
  void updateCommands();

  OpenPass pass;
  PipelineModel model{pass};
  PassLibrary library;
  PipelineList *list;
  QAction *hidesIdle = nullptr;
  /// A step with no stage of its own that the user chose, and the stage on show for it.
  struct {
    int step = -1, stageIndex = -1;
  } held;
  bool isUpdating = false;
};

} // namespace stairwell
