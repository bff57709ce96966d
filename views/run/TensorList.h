#pragma once

#include "compiler_core/records/TensorComparison.h"
#include "views/run/TensorSlice.h"

#include <QTreeWidget>

#include <optional>

namespace stairwell {

/// An input, an output or a probed value, and what the last run made of it.
struct TensorEntry {
  enum Role { Input, Output, Probe };

  Role role = Input;
  std::string name;
  /// Its type and shape.
  QString type;
  /// Where an input comes from, or what is special about another tensor.
  QString remark;
  SharedTensor values, expected;
  std::optional<TensorComparison> comparison;
};

/// Lists tensors in the order of their roles.
class TensorList : public QTreeWidget {
  Q_OBJECT

public:
  TensorList();

  const std::vector<TensorEntry> &entries() const { return listed; }
  /// Replaces the entries of one role. The current row stays current if it can.
  void setEntries(TensorEntry::Role role, std::vector<TensorEntry> entries);
  void setRemark(int row, const QString &remark);
  /// Null if there is none.
  const TensorEntry *current() const;
  void choose(int row) { setCurrentItem(topLevelItem(row)); }

Q_SIGNALS:
  void currentEntryChanged();

private:
  void colourRows();

  std::vector<TensorEntry> listed;
};

} // namespace stairwell
