#include "views/profile/KernelChoice.h"

#include <QComboBox>
#include <QLineEdit>
#include <QToolBar>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

QString nodesOf(const KernelGroup &group, size_t most) {
  QStringList nodes;
  for (const std::string &node : std::span(group.nodes).first(std::min(most, group.nodes.size())))
    nodes << QString::fromStdString(node);
  return nodes.join(", ");
}

} // namespace

SortedTable::Cell figure(std::optional<double> number, int decimals) {
  return number && std::isfinite(*number)
             ? SortedTable::Cell{QLocale().toString(*number, 'f', decimals), *number}
             : SortedTable::Cell{u"–"_s, -INFINITY};
}

KernelChoice::KernelChoice(Workbench &workbench, QToolBar &bar)
    : QObject(&bar), workbench(workbench), groupings(new QComboBox), filter(new QLineEdit) {
  groupings->setObjectName("grouping");
  groupings->addItems({tr("Each call"), tr("By kernel"), tr("By op"), tr("By layer")});
  groupings->setCurrentIndex(static_cast<int>(Grouping::Kernel));
  filter->setObjectName("kernelFilter");
  filter->setPlaceholderText(tr("Filter"));
  filter->setClearButtonEnabled(true);
  filter->setMaximumWidth(10 * bar.fontMetrics().height());
  bar.addWidget(groupings);
  bar.addWidget(filter);
  connect(groupings, &QComboBox::currentIndexChanged, this, &KernelChoice::changed);
  connect(filter, &QLineEdit::textChanged, this, &KernelChoice::changed);
  connect(&workbench.focus, &Focus::changed, this, &KernelChoice::changed);
}

Grouping KernelChoice::grouping() const {
  // The other calls of a kernel are not in focus.
  return workbench.focus.isOn() ? Grouping::Call : static_cast<Grouping>(groupings->currentIndex());
}

std::vector<int> KernelChoice::listed(const std::vector<KernelGroup> &groups) const {
  groupings->setEnabled(!workbench.focus.isOn());
  const QStringList words = filter->text().split(u' ', Qt::SkipEmptyParts);
  std::vector<int> positions;
  for (int position = 0; position < std::ssize(groups); ++position) {
    const KernelGroup &group = groups[position];
    const QString text = words.empty()
                             ? QString()
                             : QString::fromStdString(group.name + ' ' + group.shapes + ' ') +
                                   nodesOf(group, SIZE_MAX);
    if ((group.nodes.empty() || workbench.focus.hasAnyOf(group.nodes)) &&
        std::ranges::all_of(
            words, [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); }))
      positions.push_back(position);
  }
  return positions;
}

std::vector<SortedTable::Column> KernelChoice::columnsFor(const std::vector<KernelGroup> &groups) {
  using Cell = SortedTable::Cell;
  return {{tr("Name"), 0,
           [&groups](int item) { return Cell{QString::fromStdString(groups[item].name)}; }},
          {tr("Nodes"), 0, [&groups](int item) { return Cell{nodesOf(groups[item], 12)}; }},
          {tr("Shapes"), 0, [&groups](int item) {
             return Cell{QString::fromStdString(groups[item].shapes).replace(u'x', u'×')};
           }}};
}

int kernelWithOps(const records::Profile &profile, const std::vector<int> &ops) {
  int slowest = -1;
  for (int range = 0; range < 2 && slowest < 0; ++range)
    for (int position = 0; position < profile.kernels_size(); ++position) {
      const records::Profile::Kernel &kernel = profile.kernels(position);
      if (range >= kernel.ops_size())
        continue;
      auto op = std::ranges::lower_bound(ops, kernel.ops(range).first());
      if (op != ops.end() && *op <= kernel.ops(range).last() &&
          (slowest < 0 || kernel.ms() > profile.kernels(slowest).ms()))
        slowest = position;
    }
  return slowest;
}

void pickKernels(Workbench &workbench, const records::Profile &profile,
                 const std::vector<int> &kernels, const QObject *by) {
  std::vector<int> ops;
  for (int kernel : kernels)
    for (const records::Profile::Ops &range : profile.kernels(kernel).ops())
      for (int op = range.first(); op <= range.last(); ++op)
        ops.push_back(op);
  // The stage of an earlier or a saved profile may be gone, but its nodes are not.
  if (std::ranges::count(workbench.compilation.stages(), profile.stage(), &records::Stage::key) > 0)
    workbench.selection.pickOpsOf(profile.stage(), std::move(ops), by);
  else if (!kernels.empty() && !profile.kernels(kernels.front()).nodes().empty())
    workbench.selection.pickNode(QString::fromStdString(profile.kernels(kernels.front()).nodes(0)),
                                 by);
}

} // namespace stairwell
