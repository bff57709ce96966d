#pragma once

#include "compiler_core/records/Schedules.pb.h"
#include "views/frame/PickInStage.h"
#include "views/frame/View.h"

class QComboBox;
class QLabel;

namespace stairwell {

class Banner;
class NestChart;
class ScheduleForm;
class TuningControls;

/// How the selected kernel runs. A change is tried on that kernel alone before the recipe gets it.
class ScheduleView : public View {
  Q_OBJECT

public:
  explicit ScheduleView(Workbench &workbench);

  /// Null if there is none.
  const records::Schedules::Kernel *kernel() const;
  TuningControls &tuning() const { return *controls; }

protected:
  void refresh() override;

private:
  /// That of `choose-schedules`; empty until the recipe has got there.
  std::string stageKey() const;
  void setList(records::Schedules found);
  void followSelection();
  void showKernel();
  void pickKernel();
  void attempt(const std::string &schedule, bool isEdit);
  /// Gives the kernel on show a schedule, or with none, leaves it to the cost model.
  void keep(const std::string &schedule);
  void setFusion(const QString &node, bool isAllowed);

  Channel listChannel, trialChannel;
  PickInStage picked;
  records::Schedules all;
  std::string listedStage;
  /// The key and the schedule whose time is on show.
  std::pair<std::string, std::string> timed;
  /// Opening a file runs none of its code, so a kernel is timed only once the user has asked for
  /// one.
  bool timesKernels = false;
  QComboBox *kernels;
  QLabel *status;
  Banner *problem;
  NestChart *nest;
  ScheduleForm *form;
  TuningControls *controls;
  Placeholder *placeholder;
  QAction *timeAction, *resetAction;
};

} // namespace stairwell
