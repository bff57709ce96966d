#pragma once

#include "compiler_core/records/Run.pb.h"
#include "views/frame/View.h"

class QTreeWidget;

namespace stairwell {

/// The pinned pipeline beside the current one: passes, code size, pool, run time and outputs.
class ComparisonView : public View {
  Q_OBJECT

public:
  explicit ComparisonView(Workbench &workbench);

Q_SIGNALS:
  void wantsIrCompared();

protected:
  void refresh() override;

private:
  enum Which { Pinned, Current };
  /// What has been measured of one pipeline's last MLIR stage.
  struct Measures {
    std::string stage;
    std::optional<int64_t> poolBytes;
    std::optional<records::RunResult> run;
    QString runFailure;
  };

  void follow();
  void measurePools();
  void runNext();
  void fillTable();
  void addRow(const QString &name, std::array<std::optional<double>, 2> values,
              const std::function<QString(double)> &format);
  void addOutputRows();

  Channel poolChannel, runChannel;
  std::array<Measures, 2> measures;
  Which running = Pinned;
  QAction *compareIr, *runBoth, *stop;
  QTreeWidget *table;
  Placeholder *placeholder;
};

} // namespace stairwell
