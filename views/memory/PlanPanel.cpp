#include "views/memory/PlanPanel.h"

#include "views/frame/SortedTable.h"
#include "views/memory/PlanText.h"

#include <QHBoxLayout>
#include <QTabWidget>
#include <QTextBrowser>
#include <QThreadPool>

#include <numeric>

using namespace Qt::StringLiterals;

namespace stairwell {

PlanPanel::PlanPanel(QWidget *page, const QString &title)
    : mainCanvas(new PlanCanvas(main, state)), otherCanvas(new PlanCanvas(other, state)),
      earlierCanvas(new PlanCanvas(other, earlierState)), tabs(new QTabWidget),
      details(new QTextBrowser), buffers(makeTable("memoryBuffers")),
      alive(makeTable("memoryAlive")) {
  mainCanvas->setObjectName("memoryChart");
  otherCanvas->setObjectName("comparedChart");
  auto *charts = new QWidget;
  auto *sideBySide = new QHBoxLayout(charts);
  sideBySide->setContentsMargins({});
  sideBySide->setSpacing(1);
  earlierCanvas->setObjectName("earlierChart");
  earlierCanvas->hide();
  sideBySide->addWidget(earlierCanvas, 1);
  connect(earlierCanvas, &PlanCanvas::stateChanged, this, [this] {
    state.address = earlierState.address;
    redraw();
  });
  for (PlanCanvas *canvas : {mainCanvas, otherCanvas}) {
    sideBySide->addWidget(canvas, 1);
    connect(canvas, &PlanCanvas::stateChanged, this, &PlanPanel::redraw);
    connect(canvas, &PlanCanvas::bufferPicked, this, [this](int buffer) {
      pick(buffer);
      if (buffer >= 0 && tabs->currentWidget() == alive)
        tabs->setCurrentWidget(details);
    });
    connect(canvas, &PlanCanvas::stepPicked, this, [this](qint64 step) {
      setCursorStep(step);
      tabs->setCurrentWidget(alive);
    });
  }
  otherCanvas->hide();
  setFocusProxy(mainCanvas);

  details->setFrameShape(QFrame::NoFrame);
  details->setOpenLinks(false);
  connect(details, &QTextBrowser::anchorClicked, this, &PlanPanel::follow);
  tabs->setDocumentMode(true);
  tabs->addTab(details, {});
  tabs->addTab(buffers, {});
  tabs->addTab(alive, {});
  tabs->addTab(page, title);

  addWidget(charts);
  addWidget(tabs);
  setCollapsible(0, false);
  setStretchFactor(0, 1);
  setSizes({1, 26 * fontMetrics().height()});
  // A table needs more room than the totals do.
  connect(tabs, &QTabWidget::currentChanged, this, [this] {
    const int wanted = std::min(width() * 11 / 20, (tabs->currentWidget() == details ? 26 : 42) *
                                                       fontMetrics().height());
    setSizes({width() - wanted, wanted});
  });
}

SortedTable *PlanPanel::makeTable(const QString &name) {
  auto numbers = [this](int64_t (Plan::Buffer::*field)() const) {
    return [this, field](int item) {
      const int64_t number = (main.buffer(item).*field)();
      return SortedTable::Cell{QLocale().toString(qlonglong{number}), static_cast<double>(number)};
    };
  };
  auto id = [this](int item) {
    return SortedTable::Cell{QString::fromStdString(main.buffer(item).id())};
  };
  auto shape = [this](int item) {
    const auto &tensors = main.buffer(item).tensors();
    static const QRegularExpression times(R"((?<=[\d?])x)");
    const QString type = tensors.empty() ? QString() : QString::fromStdString(tensors[0].type());
    return SortedTable::Cell{
        type.section(u'<', 1).section(u'>', 0, 0).section(u',', 0, 0).replace(times, u"×"_s)};
  };
  auto *table = new SortedTable({{tr("Buffer"), 0, id},
                                 {tr("Shape"), 0, shape},
                                 {tr("Bytes"), 9, numbers(&Plan::Buffer::size)},
                                 {tr("Offset"), 9, numbers(&Plan::Buffer::offset)},
                                 {tr("From"), 4, numbers(&Plan::Buffer::lower)},
                                 {tr("To"), 4, numbers(&Plan::Buffer::upper)}});
  table->setObjectName(name);
  connect(table, &SortedTable::itemPicked, this, &PlanPanel::pick);
  return table;
}

void PlanPanel::setPlans(records::MemoryPlan shown, std::optional<records::MemoryPlan> compared) {
  const std::string selectedId = state.selected < 0 ? "" : main.buffer(state.selected).id();
  const std::pair steps(main.firstStep(), main.endStep());
  buffers->setItems({});
  alive->setItems({});
  // Freeing a huge plan takes too long for this thread.
  QThreadPool::globalInstance()->start(
      [old = new Plan(std::exchange(main, Plan(std::move(shown))))] { delete old; });
  const bool isEarlier =
      compared && compared->stage() != main.record().stage() && !compared->buffers().empty();
  other = compared ? Plan(std::move(*compared)) : Plan();
  otherCanvas->setVisible(compared && !isEarlier && other.count() == main.count());
  earlierCanvas->setVisible(isEarlier);

  const ChartState before = state;
  const int64_t top = std::max(main.top(), other.top());
  state = {};
  earlierState = {};
  state.frame(main, top);
  earlierState.frame(other, top);
  if (steps == std::pair(main.firstStep(), main.endStep())) {
    state.time = before.time;
    state.cursor = before.cursor;
  }
  if (std::exchange(framedTop, top) == top)
    state.address = before.address;

  std::vector<int> all(main.count());
  std::iota(all.begin(), all.end(), 0);
  listBuffers();
  listAlive();
  const auto same =
      std::ranges::find(all, selectedId, [&](int each) { return main.buffer(each).id(); });
  select(same == all.end() ? -1 : *same);
}

void PlanPanel::listBuffers() {
  std::vector<int> items;
  for (int buffer = 0; buffer < main.count(); ++buffer)
    if (state.isInFocus.empty() || state.isInFocus[buffer])
      items.push_back(buffer);
  tabs->setTabText(tabs->indexOf(buffers), tr("Buffers (%L1)").arg(items.size()));
  buffers->setItems(std::move(items));
}

void PlanPanel::narrowTo(std::vector<bool> isInFocus) {
  if (isInFocus == state.isInFocus)
    return;
  state.isInFocus = std::move(isInFocus);
  int64_t first = main.endStep(), end = main.firstStep();
  for (int buffer = 0; buffer < std::ssize(state.isInFocus); ++buffer)
    if (state.isInFocus[buffer]) {
      first = std::min(first, main.buffer(buffer).lower());
      end = std::max(end, main.buffer(buffer).upper());
    }
  if (first < end)
    state.time.show(first - 1, end + 1);
  else
    state.time.showAll();
  listBuffers();
  redraw();
}

void PlanPanel::select(int buffer) {
  state.selected = buffer;
  buffers->selectItem(buffer);
  alive->selectItem(buffer);
  details->setHtml(buffer < 0 ? PlanText(main).overviewHtml() : PlanText(main).detailsHtml(buffer));
  tabs->setTabText(tabs->indexOf(details), buffer < 0 ? tr("Totals") : tr("Selected"));
  if (buffer >= 0) {
    const Plan::Buffer &box = main.buffer(buffer);
    state.time.reveal(box.lower(), box.upper());
    state.address.reveal(box.offset(), box.offset() + box.size());
  }
  redraw();
}

void PlanPanel::pick(int buffer) {
  select(buffer);
  std::vector<int> ops;
  if (buffer >= 0)
    for (const records::MemoryPlan::Tensor &tensor : main.buffer(buffer).tensors())
      ops.push_back(tensor.op());
  Q_EMIT opsPicked(ops);
}

void PlanPanel::follow(const QUrl &link) {
  const int64_t target = link.path().toLongLong();
  if (link.scheme() == "buffer") {
    pick(static_cast<int>(target));
  } else if (link.scheme() == "budget") {
    Q_EMIT budgetPicked(target);
  } else if (link.scheme() == "op") {
    Q_EMIT opsPicked({static_cast<int>(target)});
  } else {
    setCursorStep(target);
    if (target >= 0 && target < main.record().steps_size())
      Q_EMIT opsPicked({main.record().steps(static_cast<int>(target)).op()});
  }
}

void PlanPanel::setCursorStep(int64_t step) {
  state.cursor = step;
  state.time.reveal(step, step + 1);
  listAlive();
  redraw();
}

void PlanPanel::listAlive() {
  const int64_t step = state.cursor.value_or(main.record().peak_step());
  std::vector<int> items;
  for (int buffer = 0; buffer < main.count(); ++buffer)
    if (main.isAlive(buffer, step))
      items.push_back(buffer);
  tabs->setTabText(tabs->indexOf(alive), tr("Alive at step %1 (%L2)").arg(step).arg(items.size()));
  alive->setItems(std::move(items));
}

void PlanPanel::showAll() {
  state.time.showAll();
  earlierState.time.showAll();
  state.address.showAll();
  redraw();
}

void PlanPanel::showPeak() {
  setCursorStep(main.record().peak_step());
  tabs->setCurrentWidget(alive);
}

void PlanPanel::showLastPage() { tabs->setCurrentIndex(tabs->count() - 1); }

void PlanPanel::redraw() {
  earlierState.address = state.address;
  earlierCanvas->update();
  mainCanvas->update();
  otherCanvas->update();
}

} // namespace stairwell
