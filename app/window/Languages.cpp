#include "app/window/Languages.h"

#include "views/frame/Chooser.h"

#include <QLibraryInfo>
#include <QLocale>
#include <QSettings>
#include <QTranslator>

namespace stairwell {
namespace {

constexpr char languageSetting[] = "language";

bool load(const QLocale &locale, const QString &name, const QString &folder) {
  auto *translator = new QTranslator(QCoreApplication::instance());
  return translator->load(locale, name, "_", folder) &&
         QCoreApplication::installTranslator(translator);
}

} // namespace

void Languages::install() {
  QString chosen = QSettings().value(languageSetting).toString();
  QLocale locale = chosen.isEmpty() ? QLocale::system() : QLocale(chosen);
  if (load(locale, "stairwell", ":/i18n"))
    load(locale, "qtbase", QLibraryInfo::path(QLibraryInfo::TranslationsPath));
  else
    load(QLocale::English, "stairwell", ":/i18n");
}

void Languages::choose(QWidget *parent) {
  QString byMachine = tr("machine-translated");
  new Chooser(
      parent, tr("Language from the next start on"),
      {{tr("The system's"), {}}, {"English", {}}, {"Deutsch", byMachine}, {"简体中文", byMachine}},
      [](int position) {
        QSettings().setValue(languageSetting, QStringList{"", "en", "de", "zh_CN"}[position]);
      });
}

} // namespace stairwell
