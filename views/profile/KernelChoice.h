#pragma once

#include "compiler_core/records/KernelGroups.h"
#include "views/frame/SortedTable.h"
#include "views/frame/Workbench.h"

class QComboBox;
class QLineEdit;
class QToolBar;

namespace stairwell {

/// How a table of kernels is grouped, and which of its rows are listed.
class KernelChoice : public QObject {
  Q_OBJECT

public:
  /// Its controls go at the end of `bar`.
  KernelChoice(Workbench &workbench, QToolBar &bar);

  Grouping grouping() const;
  /// Positions in `groups`: those that the filter and the focus leave.
  std::vector<int> listed(const std::vector<KernelGroup> &groups) const;
  /// The columns that say what a group is.
  static std::vector<SortedTable::Column> columnsFor(const std::vector<KernelGroup> &groups);
  /// Selects the kernels at these positions, in every view.
  void pick(const records::Profile &profile, const std::vector<int> &kernels, const QObject *by);

Q_SIGNALS:
  void changed();

private:
  Workbench &workbench;
  QComboBox *groupings;
  QLineEdit *filter;
};

/// A number for a table. Unknown ones sort below all others.
SortedTable::Cell figure(std::optional<double> number, int decimals);

} // namespace stairwell
