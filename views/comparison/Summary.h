#pragma once

#include "compiler_core/records/Experiments.pb.h"
#include "compiler_core/records/TensorComparison.h"
#include "views/frame/Compilation.h"

#include <QTreeWidget>

namespace stairwell {

/// One of the two that are compared.
struct Contender {
  records::Recipe recipe;
  /// Unset until it has been compiled.
  std::optional<Compilation::Result> compiled;
  records::Measures measures;
};

/// "8% faster ± 2", or "within noise".
QString verdictText(const records::Comparison &comparison);
/// A name for a recipe, from what sets it apart.
QString describeRecipe(const Compilation &compilation);

/// Two variants in a few rows: passes, code size, pool, run time and outputs.
class Summary : public QTreeWidget {
  Q_OBJECT

public:
  Summary();

  /// `turns` is null unless the two have been timed by turns.
  void fill(const std::array<Contender, 2> &both, const records::Comparison *turns,
            Tolerance tolerance);

private:
  QTreeWidgetItem *addRow(const QString &name, std::array<std::optional<double>, 2> values,
                          const std::function<QString(double)> &format);
  void addOutputRows(const records::Measures &a, const records::Measures &b, Tolerance tolerance);
};

} // namespace stairwell
