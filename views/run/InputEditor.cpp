#include "views/run/InputEditor.h"

#include "views/frame/Controls.h"
#include "views/frame/Theme.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>

namespace stairwell {

InputEditor::InputEditor() : kind(new QComboBox), text(new QLineEdit) {
  setIconSize({16, 16});
  kind->setObjectName("run.inputKind");
  kind->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  kind->addItems({{}, tr("File"), tr("Typed values")});
  text->setObjectName("run.inputText");
  text->setMaxLength(std::numeric_limits<int>::max());
  QLabel *label = makeDimLabel(tr("Values from"));
  label->setContentsMargins(6, 0, 4, 0);
  addWidget(label);
  addWidget(kind);
  textAction = addWidget(text);
  browseAction = addAction(Theme::icon("open"), tr("Choose a File…"), this, &InputEditor::browse);
  connect(kind, &QComboBox::activated, this, [this](int chosenKind) {
    text->clear();
    announce();
    text->setFocus();
    if (chosenKind == InputChoice::File)
      browse();
  });
  connect(kind, &QComboBox::currentIndexChanged, this, &InputEditor::showKind);
  connect(text, &QLineEdit::textEdited, this, &InputEditor::announce);
}

void InputEditor::setChoice(const InputChoice &choice, const QString &defaultName) {
  kind->setItemText(InputChoice::Default, defaultName);
  kind->setCurrentIndex(choice.kind);
  text->setText(choice.text);
  showKind();
}

void InputEditor::showKind() {
  bool isFile = kind->currentIndex() == InputChoice::File;
  textAction->setVisible(kind->currentIndex() != InputChoice::Default);
  browseAction->setVisible(isFile);
  text->setPlaceholderText(isFile ? tr(".npy, .npz, .pb, .csv, .png or .jpg")
                                  : tr("[[1, 2], [3, 4]], or one value for all"));
}

void InputEditor::browse() {
  QString path = QFileDialog::getOpenFileName(this, tr("Choose an Input"), text->text(),
                                              tr("Tensors and images (*.npy *.npz *.pb *.csv *.tsv "
                                                 "*.txt *.png *.jpg *.jpeg);;All files (*)"));
  if (path.isEmpty())
    return;
  text->setText(path);
  announce();
}

void InputEditor::announce() {
  Q_EMIT chosen({static_cast<InputChoice::Kind>(kind->currentIndex()), text->text()});
}

} // namespace stairwell
