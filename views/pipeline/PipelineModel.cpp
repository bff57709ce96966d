#include "views/pipeline/PipelineModel.h"

#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/pipeline/Steps.h"

#include <QMimeData>
#include <QScopedValueRollback>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

using Row = PipelineModel::Row;
using State = Row::State;

constexpr const char *stepMimeType = "application/x-stairwell-step";

void fill(Row &row, const records::Stage &stage, const Compilation &compilation) {
  row.name = QString::fromStdString(stage.pass());
  row.state = stage.changed() || stage.index() == 0 ? State::Changed : State::Unchanged;
  row.stage = stage.index();
  row.canOpen = OpenPass::canOpen(stage);
  row.ops = stage.ops();
  row.seconds = stage.seconds();
  row.toolTip = (row.toolTip.isEmpty() ? row.name : row.toolTip) + '\n' +
                QString::fromStdString(stage.summary() + '\n' + stage.options());
  row.phase = QString::fromStdString(stage.phase());
  row.scope = QString::fromStdString(stage.scope().substr(stage.scope().find(' ') + 1));
  if (auto verdict = compilation.verdicts().find(stage.key());
      verdict != compilation.verdicts().end())
    row.verdict = verdict->second;
}

std::vector<Row> rowsOf(const Compilation &compilation) {
  std::vector<Row> rows;
  int nextStep = 0;
  const auto &steps = compilation.opened().pipeline().steps();
  auto addStepsBefore = [&](int end) {
    for (; nextStep < std::min(end, steps.size()); ++nextStep)
      rows.push_back({.name = stepTitle(steps[nextStep]),
                      .state = steps[nextStep].disabled() ? State::Off : State::Waiting,
                      .step = nextStep,
                      .toolTip = QString::fromStdString(steps[nextStep].pass())});
  };
  for (size_t index = 0; index < compilation.confirmedStageCount(); ++index) {
    const records::Stage &stage = compilation.stages()[index];
    if (stage.has_step() || stage.kind() == records::Stage::LLVM_IR)
      addStepsBefore(stage.has_step() ? stage.step() + 1 : steps.size());
    if (!stage.has_step() || rows.empty())
      rows.emplace_back();
    fill(rows.back(), stage, compilation);
  }
  if (rows.empty() && !steps.empty())
    rows.push_back({.name = "input"});
  addStepsBefore(steps.size());

  for (size_t row = 1; row < rows.size(); ++row)
    if (rows[row].state == State::Off)
      rows[row].phase = rows[row - 1].phase;
  if (auto next = std::ranges::find(rows, State::Waiting, &Row::state); next != rows.end()) {
    if (compilation.state() == Compilation::State::Running)
      next->state = State::Running;
    else if (compilation.state() == Compilation::State::Failed && canChangePipeline(compilation))
      next->state = State::Failed;
  }
  return rows;
}

QString timeText(const Row &row, bool showsVerdicts) {
  if (showsVerdicts)
    return row.verdict.text;
  if (row.state == State::Failed)
    return PipelineModel::tr("failed");
  if (row.state == State::Running)
    return u"…"_s;
  return row.stage >= 0 && row.seconds > 0 ? durationText(row.seconds) : QString();
}

QColor colorOf(const Row &row, int column) {
  const Colors &colors = Theme::colors();
  if (row.state == State::Failed || row.verdict.isFault)
    return colors.error;
  if (row.state == State::Running)
    return colors.accent;
  if (row.state == State::Changed)
    return column >= PipelineModel::Time ? colors.dimText : colors.text;
  return faded(colors.dimText, 0.75);
}

} // namespace

PipelineModel::PipelineModel(const OpenPass &pass) : pass(pass) {
  connect(&pass, &OpenPass::aboutToChange, this, &PipelineModel::removeRewrites);
  connect(&pass, &OpenPass::changed, this, &PipelineModel::addRewrites);
}

void PipelineModel::removeRewrites() {
  if (rewriteRows == 0)
    return;
  QScopedValueRollback removing(isRemoving, true);
  beginRemoveRows(openIndex(), 0, rewriteRows - 1);
  rewriteRows = 0;
  endRemoveRows();
}

void PipelineModel::addRewrites() {
  if (rewriteRows > 0)
    return;
  auto row = std::ranges::find(list, pass.stageIndex(), &Row::stage);
  openRow = pass.stageIndex() < 0 || row == list.end() ? -1 : static_cast<int>(row - list.begin());
  if (openRow < 0 || pass.listed().empty())
    return;
  beginInsertRows(openIndex(), 0, pass.listed().size() - 1);
  rewriteRows = pass.listed().size();
  endInsertRows();
}

void PipelineModel::update(const Compilation &compilation) {
  std::vector<Row> rows = rowsOf(compilation);
  // A step changes no row, and painting them all would slow it.
  if (rows == list)
    return addRewrites();
  showsLog = compilation.opened().format() == records::Opened::DUMPS;
  showsVerdicts = !compilation.verdicts().empty();
  Q_EMIT headerDataChanged(Qt::Horizontal, Ops, Time);
  int before = list.size(), after = rows.size();
  if (after > before)
    beginInsertRows({}, before, after - 1);
  else if (after < before)
    beginRemoveRows({}, after, before - 1);
  list = std::move(rows);
  if (after > before)
    endInsertRows();
  else if (after < before)
    endRemoveRows();
  if (after > 0)
    Q_EMIT dataChanged(index(0, 0), index(after - 1, ColumnCount - 1));
  addRewrites();
}

// A rewrite's index has the id 1.
QModelIndex PipelineModel::index(int row, int column, const QModelIndex &parent) const {
  return hasIndex(row, column, parent) ? createIndex(row, column, quintptr{parent.isValid()})
                                       : QModelIndex();
}

QModelIndex PipelineModel::parent(const QModelIndex &child) const {
  return child.internalId() == 1 ? openIndex() : QModelIndex();
}

bool PipelineModel::hasChildren(const QModelIndex &parent) const {
  return !parent.isValid() ||
         (parent.internalId() == 0 && parent.column() == Pass && list[parent.row()].canOpen);
}

int PipelineModel::rowCount(const QModelIndex &parent) const {
  return !parent.isValid() ? list.size() : parent == openIndex() ? rewriteRows : 0;
}

int PipelineModel::columnCount(const QModelIndex &) const { return ColumnCount; }

QVariant PipelineModel::rewriteData(const QModelIndex &index, int role) const {
  constexpr qsizetype mostNodes = 12;
  int rewrite = pass.listed()[index.row()];
  if (role == Qt::DisplayRole && index.column() == Pass)
    return pass.patternOf(rewrite);
  if (role != Qt::ToolTipRole)
    return {};
  return plainToolTip((QStringList{pass.patternOf(rewrite), pass.rootOf(rewrite)} +
                       pass.nodesOf(rewrite).mid(0, mostNodes))
                          .join('\n'));
}

QVariant PipelineModel::data(const QModelIndex &index, int role) const {
  if (index.parent().isValid())
    return rewriteData(index, role);
  const Row &row = list[index.row()];
  switch (role) {
  case Qt::DisplayRole:
    if (index.column() == Number)
      return row.stage >= 0 ? QString::number(row.stage) : QString();
    if (index.column() == Ops && showsLog)
      return row.scope;
    if (index.column() == Ops)
      return row.stage >= 0 && row.ops > 0 ? QLocale().toString(qlonglong{row.ops}) : QString();
    return index.column() == Pass ? row.name : timeText(row, showsVerdicts);
  case Qt::CheckStateRole:
    if (index.column() != Pass || row.step < 0)
      return {};
    return row.state == State::Off ? Qt::Unchecked : Qt::Checked;
  case Qt::ForegroundRole:
    return colorOf(row, index.column());
  case Qt::FontRole: {
    QFont font;
    font.setStrikeOut(row.state == State::Off);
    font.setItalic(row.state == State::Waiting);
    return font;
  }
  case Qt::TextAlignmentRole:
    return headerData(index.column(), Qt::Horizontal, role);
  case Qt::ToolTipRole:
    return plainToolTip(index.column() == Number ? row.phase : row.toolTip.trimmed());
  default:
    return {};
  }
}

QVariant PipelineModel::headerData(int section, Qt::Orientation, int role) const {
  if (role == Qt::TextAlignmentRole)
    return ((section == Pass || (section == Ops && showsLog) ? Qt::AlignLeft : Qt::AlignRight) |
            Qt::AlignVCenter)
        .toInt();
  if (role == Qt::ForegroundRole)
    return Theme::colors().dimText;
  return role == Qt::DisplayRole ? QStringList{tr("Pass"), showsLog ? tr("On") : tr("Ops"),
                                               showsVerdicts ? tr("Outputs") : tr("Time")}
                                       .value(section)
                                 : QVariant();
}

Qt::ItemFlags PipelineModel::flags(const QModelIndex &index) const {
  if (!index.isValid())
    return Qt::ItemIsDropEnabled;
  Qt::ItemFlags flags = QAbstractItemModel::flags(index);
  return index.parent().isValid() || list[index.row()].step < 0
             ? flags
             : flags | Qt::ItemIsDragEnabled | Qt::ItemIsUserCheckable;
}

bool PipelineModel::setData(const QModelIndex &index, const QVariant &, int role) {
  if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable))
    return false;
  Q_EMIT stepToggled(list[index.row()].step);
  return true;
}

QStringList PipelineModel::mimeTypes() const { return {stepMimeType}; }

QMimeData *PipelineModel::mimeData(const QModelIndexList &indexes) const {
  auto *data = new QMimeData;
  data->setData(stepMimeType, QByteArray::number(list[indexes.first().row()].step));
  return data;
}

bool PipelineModel::dropMimeData(const QMimeData *data, Qt::DropAction, int row, int,
                                 const QModelIndex &) {
  int from = data->data(stepMimeType).toInt();
  Q_EMIT stepDragged(from, std::count_if(list.begin(), row < 0 ? list.end() : list.begin() + row,
                                         [from](const Row &other) {
                                           return other.step >= 0 && other.step != from;
                                         }));
  // The rows move when the new recipe is compiled, so the view has nothing to remove.
  return false;
}

} // namespace stairwell
