#include "views/pipeline/PassView.h"

#include "views/frame/Controls.h"
#include "views/frame/Text.h"
#include "views/frame/Theme.h"

#include <QTextBrowser>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

QString tableOf(const google::protobuf::RepeatedPtrField<records::Diff::OpCount> &counts) {
  const Colors &colors = Theme::colors();
  QString table = "<table width='100%' cellspacing='0' cellpadding='1' style='margin:6px 0'>";
  for (const records::Diff::OpCount &count : counts) {
    qlonglong change = count.right() - count.left();
    table += u"<tr><td>%1</td><td align='right' style='color:%2'>%3</td>"
             "<td align='right' style='color:%4; padding-left:8px'>→ %5</td></tr>"_s.arg(
                 escaped(count.name()), (change > 0 ? colors.added : colors.removed).name(),
                 (change > 0 ? u"+%L1"_s : u"−%L1"_s).arg(std::abs(change)), colors.dimText.name(),
                 QLocale().toString(qlonglong{count.right()}));
  }
  return table + "</table>";
}

} // namespace

PassView::PassView(Workbench &workbench)
    : View(workbench), library(workbench), channel(workbench.workers, Lane::Background),
      text(new QTextBrowser) {
  setWindowTitle(tr("Pass"));
  text->setFrameShape(QFrame::NoFrame);
  text->setOpenLinks(false);
  text->document()->setDocumentMargin(8);
  stack(this, {text});
  connect(&workbench.selection, &Selection::stageChanged, this, &View::invalidate);
}

void PassView::refresh() {
  channel.drop();
  counts.Clear();
  write();
  const records::Stage *stage = workbench.selection.stage();
  if (!stage)
    return;
  if (library.catalog().passes().empty())
    library.whenLoaded([this] { write(); });
  if (!stage->changed() || stage->index() == 0 ||
      workbench.compilation.stages()[stage->index() - 1].kind() != stage->kind())
    return;
  records::DiffRequest request;
  request.set_left(stage->previous());
  request.set_right(stage->key());
  channel.ask(request, [this](records::Diff &diff) {
    counts = diff.op_counts();
    write();
  });
}

void PassView::write() {
  const records::Stage *stage = workbench.selection.stage();
  if (!stage)
    return text->clear();
  QString html =
      "<p><b>" + escaped(stage->pass()) + "</b><br>" + escaped(stage->summary()) + "</p>";
  if (!stage->options().empty())
    html +=
        "<p><code>" + escaped(stage->options()).simplified().replace(' ', "<br>") + "</code></p>";
  if (!stage->changed() && stage->index() > 0)
    html += "<p><i>" + tr("It changed nothing here.").toHtmlEscaped() + "</i></p>";
  if (!counts.empty())
    html += tableOf(counts);
  text->setHtml(html);
  if (const records::PassDescription *pass =
          library.find(stage->pass(), stage->kind() == records::Stage::TEXT);
      pass && !pass->description().empty()) {
    QTextCursor end(text->document());
    end.movePosition(QTextCursor::End);
    end.insertBlock();
    end.insertMarkdown(QString::fromStdString(pass->description()));
  }
}

} // namespace stairwell
