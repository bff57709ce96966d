#pragma once

#include "compiler_core/records/StageText.pb.h"
#include "views/frame/View.h"

class QLabel;
class QTreeWidget;

namespace stairwell {

class PatternBar;

/// Finds text in every stage, and so where it first appears and where it is gone.
class SearchView : public View {
  Q_OBJECT

public:
  explicit SearchView(Workbench &workbench);

  /// Comes to the front and, if the request has a pattern, searches.
  void begin(const records::FindRequest &request);

Q_SIGNALS:
  void wantsText(int stageIndex, const stairwell::records::Span &span);

protected:
  void refresh() override;

private:
  void add(const records::Matches &matches);

  Channel channel;
  PatternBar *bar;
  QLabel *summary;
  QTreeWidget *results;
  Placeholder *placeholder;
  /// Of each row.
  std::vector<std::pair<int, records::Span>> places;
  /// A stage is listed if it has another number of matches than the one before.
  int lastCount = 0;
  QString firstStage;
};

} // namespace stairwell
