#include "views/diagnostics/DiagnosticsView.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"

#include <QFileInfo>
#include <QTextBrowser>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

constexpr int mostShown = 100, mostNodes = 8, longestMessage = 4000;

QString link(const char *kind, int diagnostic, int node, const QString &text) {
  return u"<a style='text-decoration:none' href='%1:%2/%3'>%4</a>"_s.arg(kind)
      .arg(diagnostic)
      .arg(node)
      .arg(text.toHtmlEscaped());
}

} // namespace

DiagnosticsView::DiagnosticsView(Workbench &workbench)
    : View(workbench), text(new QTextBrowser), placeholder(cover(this)) {
  setWindowTitle(tr("Diagnostics"));
  text->setFrameShape(QFrame::NoFrame);
  text->setOpenLinks(false);
  stack(this, {text});
  connect(text, &QTextBrowser::anchorClicked, this, &DiagnosticsView::follow);
  connect(&workbench.compilation, &Compilation::diagnosticsChanged, this, [this] {
    size_t count = this->workbench.compilation.diagnostics().size();
    setWindowTitle(count ? tr("Diagnostics (%L1)").arg(count) : tr("Diagnostics"));
    invalidate();
  });
}

void DiagnosticsView::refresh() {
  const std::vector<records::Diagnostic> &diagnostics = workbench.compilation.diagnostics();
  QString html = "<table cellspacing='0' cellpadding='4'>";
  for (int index = 0; index < std::min<int>(diagnostics.size(), mostShown); ++index)
    html += htmlOf(diagnostics[index], index);
  html += "</table>";
  if (diagnostics.size() > mostShown)
    html += tr("%L1 more are not shown.").arg(diagnostics.size() - mostShown).toHtmlEscaped();
  text->setHtml(html);
  if (diagnostics.empty())
    placeholder->showMessage(tr("No errors or warnings"));
  else
    placeholder->hide();
}

QString DiagnosticsView::htmlOf(const records::Diagnostic &diagnostic, int index) const {
  const Colors &colors = Theme::colors();
  auto [severity, color] = diagnostic.severity() == records::Diagnostic::ERROR
                               ? std::pair(tr("error"), colors.error)
                           : diagnostic.severity() == records::Diagnostic::WARNING
                               ? std::pair(tr("warning"), colors.warning)
                               : std::pair(tr("note"), colors.dimText);
  QStringList places;
  if (diagnostic.line() > 0) {
    QString place = u"%1:%2"_s.arg(diagnostic.line()).arg(diagnostic.column());
    if (!diagnostic.file().empty())
      place.prepend(QFileInfo(QString::fromStdString(diagnostic.file())).fileName() + ':');
    // Only a file that does not parse is shown as it is written.
    const auto &stages = workbench.compilation.stages();
    bool isShown =
        !stages.empty() && stages[0].kind() == records::Stage::TEXT && !stages[0].can_run();
    places << (isShown ? link("line", index, 0, place) : place.toHtmlEscaped());
  }
  if (!diagnostic.pass().empty())
    places << tr("in %1").arg(QString::fromStdString(diagnostic.pass())).toHtmlEscaped();
  if (diagnostic.has_op())
    places << link("op", index, 0, tr("show the op"));
  for (int node = 0; node < std::min(diagnostic.nodes_size(), mostNodes); ++node)
    places << link("node", index, node, QString::fromStdString(diagnostic.nodes(node)));

  return u"<tr><td align='right' style='color:%1'><b>%2</b></td><td>"
         "<div style='white-space:pre-wrap'>%3</div><div style='color:%4'>%5</div></td></tr>"_s.arg(
             color.name(), severity.toHtmlEscaped(),
             (QString::fromStdString(diagnostic.message()).left(longestMessage) +
              QString::fromStdString(diagnostic.command().empty() ? ""
                                                                  : "\n" + diagnostic.command()))
                 .toHtmlEscaped(),
             colors.dimText.name(), places.join(u" · "));
}

void DiagnosticsView::follow(const QUrl &target) {
  const Compilation &compilation = workbench.compilation;
  size_t index = target.path().section('/', 0, 0).toUInt();
  if (index >= compilation.diagnostics().size())
    return;
  records::Diagnostic diagnostic = compilation.diagnostics()[index];
  if (target.scheme() == "line") {
    Q_EMIT wantsSourceText(diagnostic.line() - 1, diagnostic.column() - 1);
  } else if (target.scheme() == "node") {
    workbench.selection.pickNode(
        QString::fromStdString(diagnostic.nodes(target.path().section('/', 1).toInt())));
  } else {
    auto stage = std::ranges::find(compilation.stages(), diagnostic.stage(), &records::Stage::key);
    if (stage != compilation.stages().end())
      workbench.selection.setStage(stage->index());
    workbench.selection.pickOpsOf(diagnostic.stage(), {diagnostic.op()});
  }
}

} // namespace stairwell
