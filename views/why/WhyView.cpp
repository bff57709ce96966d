#include "views/why/WhyView.h"

#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTextBrowser>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

constexpr int mostShown = 200, mostNodes = 3;

QString link(const QString &target, const std::string &text) {
  return u"<a style='text-decoration:none' href='%1'>%2</a>"_s.arg(target, escaped(text));
}

} // namespace

WhyView::WhyView(Workbench &workbench)
    : View(workbench), channel(workbench.workers, Lane::Background), subject(makeLabel()),
      kinds(new QComboBox), words(new QLineEdit), text(new QTextBrowser), placeholder(cover(text)) {
  setWindowTitle(tr("Why"));
  subject->setIndent(6);
  subject->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  subject->setMinimumWidth(1);
  kinds->addItem(tr("All remarks"));
  kinds->addItem(tr("Declined"), records::Remark::MISSED);
  kinds->addItem(tr("Done"), records::Remark::DONE);
  kinds->addItem(tr("Found"), records::Remark::ANALYSIS);
  words->setPlaceholderText(tr("Filter"));
  words->setClearButtonEnabled(true);
  words->setMaximumWidth(14 * fontMetrics().height());
  text->setFrameShape(QFrame::NoFrame);
  text->setOpenLinks(false);
  QToolBar *bar = makeToolBar();
  for (QWidget *widget : std::initializer_list<QWidget *>{subject, kinds, words})
    bar->addWidget(widget);
  stack(this, {bar, text});
  setFocusProxy(text);

  workbench.commands.add(Menu::Go, "why.ask", tr("&Why?"), tr("Ctrl+Y"), this,
                         [this] { Q_EMIT wantsAttention(); });
  connect(kinds, &QComboBox::currentIndexChanged, this, &WhyView::write);
  connect(words, &QLineEdit::textChanged, this, &WhyView::write);
  connect(text, &QTextBrowser::anchorClicked, this, &WhyView::follow);
  connect(&channel, &Channel::failed, this,
          [this](const QString &message) { placeholder->showMessage(tr("No remarks"), message); });
  Selection &selection = workbench.selection;
  connect(&selection, &Selection::pickChanged, this, &View::invalidate);
  connect(&selection, &Selection::stageChanged, this, [this, &selection] {
    if (selection.pick().isEmpty())
      invalidate();
  });
  connect(&selection, &Selection::nodesChanged, this, [this, &selection] {
    if (!selection.nodes().empty())
      subject->setText(selection.nodes().join(", "));
  });
  connect(&workbench.compilation, &Compilation::stateChanged, this, [this] {
    if (this->workbench.compilation.state() != Compilation::State::Running)
      invalidate();
  });
}

void WhyView::refresh() {
  channel.drop();
  all.Clear();
  text->clear();
  const Selection &selection = workbench.selection;
  const std::vector<records::Stage> &stages = workbench.compilation.stages();
  if (!selection.stage()) {
    subject->clear();
    return placeholder->showMessage(tr("No stage yet"));
  }
  std::vector<std::string> keys;
  for (const records::Stage &stage : stages)
    if (!selection.pick().isEmpty() || stage.index() == selection.stageIndex())
      keys.push_back(stage.key());
  subject->setText(selection.pick().isEmpty()  ? QString::fromStdString(selection.stage()->pass())
                   : selection.nodes().empty() ? tr("The selected ops")
                                               : selection.nodes().join(", "));
  placeholder->showProgress(tr("Asking the passes…"));
  records::RemarksRequest request;
  *request.mutable_about() = selection.lineageRequest(keys);
  channel.ask(request, [this](records::Remarks &found) {
    all = std::move(found);
    write();
  });
}

void WhyView::write() {
  QString html = "<table width='100%' cellspacing='0' cellpadding='3'>";
  int count = 0;
  for (int index = 0; index < all.remarks_size(); ++index) {
    const records::Remark &remark = all.remarks(index);
    QStringList searched = toStringList(remark.nodes());
    for (const std::string &part : {remark.message(), remark.pass(), remark.topic()})
      searched << QString::fromStdString(part);
    if ((kinds->currentIndex() == 0 || kinds->currentData() == int{remark.kind()}) &&
        searched.join('\n').contains(words->text().trimmed(), Qt::CaseInsensitive) &&
        ++count <= mostShown)
      html += htmlOf(remark, index);
  }
  html += "</table>";
  if (count > mostShown)
    html += tr("%L1 more are not shown.").arg(count - mostShown).toHtmlEscaped();
  text->setHtml(html);
  if (count > 0)
    placeholder->hide();
  else if (!all.remarks().empty())
    placeholder->showMessage(tr("No remark matches"));
  else if (workbench.selection.pick().isEmpty())
    placeholder->showMessage(
        tr("This pass has no remarks"),
        tr("Click a line, a node or a buffer to read what all passes decided about it."));
  else
    placeholder->showMessage(tr("No pass has a remark about the selection"));
}

QString WhyView::htmlOf(const records::Remark &remark, int index) const {
  const Colors &colors = Theme::colors();
  auto [kind, color] =
      remark.kind() == records::Remark::MISSED ? std::pair(tr("declined"), colors.removed)
      : remark.kind() == records::Remark::DONE ? std::pair(tr("done"), colors.added)
                                               : std::pair(tr("found"), colors.dimText);
  QStringList nodes;
  // The selection's own nodes go without saying.
  for (int node = 0; node < remark.nodes_size() && nodes.size() < mostNodes; ++node)
    if (!workbench.selection.nodes().contains(QString::fromStdString(remark.nodes(node))))
      nodes << link(u"node:%1/%2"_s.arg(index).arg(node), remark.nodes(node));
  return u"<tr><td style='white-space:nowrap'>%1</td><td style='white-space:nowrap; "
         u"color:%2'>%3</td>"
         "<td width='100%'>%4 %5</td></tr>"_s.arg(link(u"stage:%1"_s.arg(index), remark.pass()),
                                                  color.name(), kind.toHtmlEscaped(),
                                                  escaped(remark.message()), nodes.join(u" · "));
}

void WhyView::follow(const QUrl &target) {
  int index = target.path().section('/', 0, 0).toInt();
  if (index >= all.remarks_size())
    return;
  const records::Remark remark = all.remarks(index);
  Selection &selection = workbench.selection;
  if (target.scheme() == "node")
    return selection.pickNode(
        QString::fromStdString(remark.nodes(target.path().section('/', 1).toInt())), this);
  const std::vector<records::Stage> &stages = workbench.compilation.stages();
  auto stage = std::ranges::find(stages, remark.stage(), &records::Stage::key);
  if (stage == stages.end())
    return;
  selection.setStage(stage->index());
  if (selection.pick().isEmpty())
    selection.pickOpsOf(stage->kind() == records::Stage::MLIR
                            ? stage->previous()
                            : workbench.compilation.lastMlirStage()->key(),
                        {remark.ops().begin(), remark.ops().end()});
}

} // namespace stairwell
