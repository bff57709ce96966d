#pragma once

#include "compiler_core/records/TensorStatistics.h"
#include "views/run/TensorSlice.h"

#include <QFutureWatcher>
#include <QWidget>

class QCheckBox;
class QLabel;
class QStackedWidget;
class QTabBar;
class QTableView;
class QTreeWidget;

namespace stairwell {

class Histogram;
class SliceControls;
class TensorImage;

/// One tensor as a table, a picture, a histogram and its largest values, above its statistics.
class TensorPane : public QWidget {
  Q_OBJECT

public:
  enum Page { Values, Picture, Spread, Largest };

  TensorPane();

  /// May be null. A tensor of a new shape opens on the page that suits it.
  void setTensor(SharedTensor shown);
  const SharedTensor &tensor() const;
  /// Names for the positions along an axis of that many.
  void setLabels(QStringList names);
  /// Selects an element in the table, by its row-major index.
  void showElement(int64_t index);
  bool isBusy() const { return summarizing; }

private:
  /// All that takes a pass over the values, and so is made on another thread.
  struct Summary {
    TensorStatistics statistics;
    std::vector<int64_t> histogram;
    std::vector<int64_t> largest;
  };

  Page suitedPage() const;
  void showPage();
  void showSlice();
  void showSummary();

  QTabBar *tabs;
  SliceControls *controls;
  QCheckBox *inColour;
  QStackedWidget *pages;
  QTableView *table;
  TensorImage *image;
  Histogram *histogram;
  QTreeWidget *largest;
  QLabel *statistics;
  SliceModel model;
  QStringList labels;
  Summary summary;
  QFutureWatcher<Summary> watcher;
  bool summarizing = false;
};

} // namespace stairwell
