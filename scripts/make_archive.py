"""Makes a copy of Stairwell that needs nothing but glibc, from the build in build/.

Usage: scripts/python tests scripts/make_archive.py FOLDER

It writes an archive that runs wherever it is unpacked, and a .deb of the same files for /opt.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build"
TOOLCHAIN = json.loads((BUILD / "toolchain.json").read_text())
PROGRAMS = ["stairwell", "stairwell-cli", "stairwell-opt"]
GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util|mvec))\.so")
QT_PLUGINS = [
    "iconengines/libqsvgicon.so",
    "imageformats/libqjpeg.so",
    "imageformats/libqsvg.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
    "platforms/libqoffscreen.so",
    "platforms/libqxcb.so",
]
GRAPHVIZ_PLUGINS = ["core", "dot_layout", "neato_layout", "pango"]
LOADED_LATER = ["libmlir_c_runner_utils.so.*", "libmlir_runner_utils.so.*", "libomp.so.5"]

# These libraries look for their data where they were first installed.
LAUNCHER = """#!/bin/sh
root=$(dirname "$(dirname "$(readlink -f "$0")")")
export GVBINDIR="$root/lib/graphviz" FONTCONFIG_FILE="$root/share/stairwell/fonts.conf"
export XDG_DATA_DIRS="${{XDG_DATA_DIRS:-/usr/local/share:/usr/share}}:$root/share/stairwell"
exec "$root/libexec/{program}" "$@"
"""
FONTS = """<fontconfig>
  <include ignore_missing="yes">/etc/fonts/fonts.conf</include>
  <dir prefix="relative">fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
  <alias><family>monospace</family><default><family>DejaVu Sans Mono</family></default></alias>
  <alias><family>sans-serif</family><default><family>DejaVu Sans</family></default></alias>
</fontconfig>
"""
CONTROL = """Package: stairwell-bundle
Version: {version}
Architecture: amd64
Maintainer: The Stairwell developers
Depends: libc6 (>= {glibc})
Conflicts: stairwell
Section: devel
Description: workbench for watching ML models being compiled, with its own libraries
"""


def output_of(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


class Bundle:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.sources: set[Path] = set()

    def copy(self, source: Path, place: str) -> Path:
        (target := self.root / place).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
        self.sources.add(source)
        return target

    def add_code(self, source: Path, place: str) -> None:
        """With every library that it needs."""
        if (self.root / place).exists():
            return
        target = self.copy(source, place)
        libraries = os.path.relpath(self.root / "lib", target.parent)
        output_of("patchelf", "--set-rpath", f"$ORIGIN/{libraries}", target)
        for name, path in re.findall(r"(\S+) => (/.*) \(", output_of("ldd", source)):
            if not GLIBC.match(name):
                self.add_code(Path(path), f"lib/{name}")

    def add_programs(self) -> None:
        output_of("cmake", "--install", BUILD, "--prefix", self.root)
        for program in PROGRAMS:
            self.add_code(BUILD / "bin" / program, f"libexec/{program}")
            (self.root / "bin" / program).write_text(LAUNCHER.format(program=program))
        self.add_code(Path(TOOLCHAIN["llvm_tools"], "ld.lld"), "bin/ld.lld")
        for pattern in LOADED_LATER:
            for library in Path(TOOLCHAIN["llvm_libraries"]).glob(pattern):
                self.add_code(library, f"lib/{library.name}")

    def add_qt(self) -> None:
        def folder(name: str) -> Path:
            return Path(output_of(TOOLCHAIN["qmake"], "-query", f"QT_INSTALL_{name}").strip())

        for plugin in QT_PLUGINS:
            self.add_code(folder("PLUGINS") / plugin, f"lib/qt/{plugin}")
        for language in "de", "zh_CN":
            name = f"qtbase_{language}.qm"
            self.copy(folder("TRANSLATIONS") / name, f"share/stairwell/qt/{name}")
        paths = "[Paths]\nPrefix=..\nPlugins=lib/qt\nTranslations=share/stairwell/qt\n"
        (self.root / "libexec/qt.conf").write_text(paths)

    def add_graphviz(self) -> None:
        folder = Path(TOOLCHAIN["graphviz_plugins"])
        (index,) = folder.glob("config*")
        kept = []
        for entry in re.finditer(r"^(libgvplugin_(\w+)\S+) .*?^}", index.read_text(), re.M | re.S):
            if entry[2] in GRAPHVIZ_PLUGINS:
                self.add_code(folder / entry[1], f"lib/graphviz/{entry[1]}")
                kept.append(entry[0] + "\n")
        (self.root / "lib/graphviz" / index.name).write_text("".join(kept))

    def add_data(self) -> None:
        """Fonts, and the file types by which gdk-pixbuf knows a picture."""
        for pattern in (
            "DejaVu Sans",
            "DejaVu Sans:bold",
            "DejaVu Sans Mono",
            "DejaVu Sans Mono:bold",
        ):
            font = Path(output_of("fc-match", "--format=%{file}", pattern))
            self.copy(font, f"share/stairwell/fonts/{font.name}")
        (self.root / "share/stairwell/fonts.conf").write_text(FONTS)
        self.copy(Path("/usr/share/mime/mime.cache"), "share/stairwell/mime/mime.cache")

    def add_licences(self) -> None:
        """Of each Debian package that a file was taken from."""
        paths = {str(source.resolve()) for source in self.sources}
        paths |= {path.removeprefix("/usr") for path in paths}
        owners = subprocess.run(["dpkg-query", "--search", *paths], capture_output=True, text=True)
        for package in set(re.findall(r"^([\w.+-]+)[:,]", owners.stdout, re.M)):
            licence = Path("/usr/share/doc", package, "copyright")
            self.copy(licence, f"share/doc/stairwell/licences/{package}")


def make_package(root: Path, tree: Path, file: Path) -> None:
    """Moves the files of `root` into it."""
    (tree / "opt").mkdir(parents=True)
    root.rename(tree / "opt/stairwell")
    for pattern in (
        "bin/stairwell*",
        "share/applications/*",
        "share/icons/**/*.svg",
        "share/man/*/*",
    ):
        for own in (tree / "opt/stairwell").glob(pattern):
            link = tree / "usr" / own.relative_to(tree / "opt/stairwell")
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to("/" / own.relative_to(tree))
    glibc = output_of("getconf", "GNU_LIBC_VERSION").split()[1]
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN/control").write_text(CONTROL.format(version=TOOLCHAIN["version"], glibc=glibc))
    output_of("dpkg-deb", "--root-owner-group", "-Zzstd", "--build", tree, file)


def main(folder: Path) -> None:
    if ".pixi" in TOOLCHAIN["llvm_tools"]:
        sys.exit("The archive is made from a build with Debian 12's packages.")
    folder.mkdir(parents=True, exist_ok=True)
    name = f"stairwell-{TOOLCHAIN['version']}"
    with tempfile.TemporaryDirectory() as scratch:
        bundle = Bundle(Path(scratch, name))
        bundle.add_programs()
        bundle.add_qt()
        bundle.add_graphviz()
        bundle.add_data()
        bundle.add_licences()
        archive = folder / f"{name}-linux-x86_64.tar.gz"
        output_of("tar", "--owner=0", "--group=0", "-czf", archive, "-C", scratch, name)
        package = folder / f"stairwell-bundle_{TOOLCHAIN['version']}_amd64.deb"
        make_package(bundle.root, Path(scratch, "package"), package)
    print(archive, package, sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
