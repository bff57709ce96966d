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

Q_SIGNALS:
  void changed();

private:
  Workbench &workbench;
  QComboBox *groupings;
  QLineEdit *filter;
};

/// Selects the kernels at these positions, in every view.
void pickKernels(Workbench &workbench, const records::Profile &profile,
                 const std::vector<int> &kernels, const QObject *by);
/// The slowest of the calls and nests among the ops or, failing those, of the calls of a kernel
/// among them. -1 for none.
int kernelWithOps(const records::Profile &profile, const std::vector<int> &ops);

/// A number for a table. Unknown ones sort below all others.
SortedTable::Cell figure(std::optional<double> number, int decimals);

} // namespace stairwell
