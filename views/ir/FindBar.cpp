#include "views/ir/FindBar.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QLineEdit>
#include <QtConcurrentRun>

namespace stairwell {

PatternBar::PatternBar(const QString &prompt) : field(new QLineEdit) {
  setIconSize({16, 16});
  field->setPlaceholderText(prompt);
  field->setClearButtonEnabled(true);
  field->setMaximumWidth(26 * fontMetrics().height());
  addWidget(field);
  auto addOption = [this](const QString &sign, const QString &meaning) {
    QAction *option = addAction(sign);
    option->setToolTip(meaning);
    option->setCheckable(true);
    connect(option, &QAction::toggled, this, &PatternBar::patternChanged);
    return option;
  };
  matchCase = addOption("Aa", tr("Match case"));
  regularExpression = addOption(".*", tr("Regular expression"));
  connect(field, &QLineEdit::textChanged, this, &PatternBar::patternChanged);
  connect(field, &QLineEdit::returnPressed, this, &PatternBar::returnPressed);
}

void PatternBar::begin(const QString &text) {
  show();
  if (!text.isEmpty())
    field->setText(text);
  field->selectAll();
  field->setFocus();
}

records::FindRequest PatternBar::request() const {
  records::FindRequest request;
  request.set_pattern(field->text().toStdString());
  request.set_match_case(matchCase->isChecked());
  request.set_regular_expression(regularExpression->isChecked());
  return request;
}

void PatternBar::setRequest(const records::FindRequest &request) {
  matchCase->setChecked(request.match_case());
  regularExpression->setChecked(request.regular_expression());
  field->setText(QString::fromStdString(request.pattern()));
}

QRegularExpression PatternBar::expression() const {
  return QRegularExpression(
      regularExpression->isChecked() ? field->text() : QRegularExpression::escape(field->text()),
      matchCase->isChecked() ? QRegularExpression::NoPatternOption
                             : QRegularExpression::CaseInsensitiveOption);
}

FindBar::FindBar() : PatternBar(tr("Find in this stage")), tally(makeDimLabel()) {
  addAction(Theme::icon("previous"), tr("Previous match"), this, [this] { step(-1); });
  addAction(Theme::icon("next"), tr("Next match"), this, [this] { step(1); });
  tally->setObjectName("tally");
  tally->setIndent(6);
  addWidget(tally);
  addWidget(makeStretch());
  addAction(tr("Select their ops"), this, [this] {
    std::vector<int> lines;
    for (const Match &match : matches)
      lines.push_back(match.begin.line);
    Q_EMIT wantsLinesSelected(lines);
  })->setObjectName("selectMatches");
  addAction(tr("In all stages"), this, &FindBar::wantsAllStages);
  addAction(Theme::icon("close"), tr("Close"), this, &QWidget::hide);
  hide();

  connect(this, &PatternBar::patternChanged, this, [this] { search(true); });
  connect(this, &PatternBar::returnPressed, this, [this] {
    step(QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
  });
  connect(&watcher, &QFutureWatcherBase::finished, this, [this] {
    if (watcher.isCanceled())
      return;
    isSearching = false;
    matches = watcher.result();
    std::erase_if(matches, [this](const Match &match) {
      return !pane->rows().isShown(match.begin.line, pane->side());
    });
    tally->setText(matches.empty() ? tr("No matches") : tr("Matches: %L1").arg(matches.size()));
    if (std::exchange(goesToFirst, false))
      step(0);
  });
}

void FindBar::setPane(CodePane *searched) {
  if (pane)
    pane->setSearch({});
  pane = searched;
  search(false);
}

void FindBar::search(bool thenGo) {
  watcher.cancel();
  matches.clear();
  QRegularExpression pattern = isHidden() ? QRegularExpression() : expression();
  pane->setSearch(pattern);
  tally->setText(pattern.isValid() ? QString() : pattern.errorString());
  isSearching = pane->listing() && pattern.isValid() && !pattern.pattern().isEmpty();
  goesToFirst |= thenGo;
  if (!isSearching)
    return;
  watcher.setFuture(QtConcurrent::run(
      [pattern, listing = pane->rows().share(pane->side())](QPromise<std::vector<Match>> &promise) {
        std::vector<Match> found;
        for (int line = 0; line < listing->lineCount() && !promise.isCanceled(); ++line)
          for (auto [begin, end] : findInLine(listing->line(line), pattern))
            found.push_back({{line, begin}, {line, end}});
        promise.addResult(std::move(found));
      }));
}

void FindBar::step(int direction) {
  if (matches.empty())
    return;
  TextPosition from = pane->textCursor().value_or(TextPosition{pane->topLine(), -1});
  auto next = direction > 0 ? std::ranges::upper_bound(matches, from, {}, &Match::begin)
                            : std::ranges::lower_bound(matches, from, {}, &Match::begin);
  size_t index = (next - matches.begin() + matches.size() - (direction < 0)) % matches.size();
  pane->selectText(matches[index].begin, matches[index].end);
  tally->setText(tr("%L1 of %L2").arg(index + 1).arg(matches.size()));
}

void FindBar::keyPressEvent(QKeyEvent *event) {
  if (event->key() != Qt::Key_Escape)
    return PatternBar::keyPressEvent(event);
  hide();
  pane->setFocus();
}

} // namespace stairwell
