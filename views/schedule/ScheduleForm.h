#pragma once

#include "compiler_core/records/Schedules.pb.h"

#include <QWidget>

class QFormLayout;

namespace stairwell {

/// The fields of one kernel's schedule, and the fusions that made it.
class ScheduleForm : public QWidget {
  Q_OBJECT

public:
  ScheduleForm();

  void setKernel(const records::Schedules::Kernel &kernel, const records::Steering &steering);

Q_SIGNALS:
  void scheduleWanted(const QString &schedule);
  void fusionWanted(const QString &node, bool isAllowed);

private:
  void addField(const records::Schedules::Kernel &kernel, const records::Schedules::Field &field);

  QFormLayout *form;
};

} // namespace stairwell
