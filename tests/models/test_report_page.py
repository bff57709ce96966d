"""The one-file report, in a real browser."""

import html
import re

import pytest
from outside_tools import command, needs
from stairwell import cli, normal, parse, save

pytestmark = needs("chromium")
NAME = "</script><img src=x onerror=\"document.body.remove()\"><b id='x'>&amp;é"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    model = parse(
        "(float[4,8] x) => (float[4,8] y) { a = MatMul(x, w)  b = Softmax(a)  y = MatMul(b, w) }",
        w=normal(8, 8),
    )
    model.graph.node[0].name = NAME
    file = save(model, folder).rename(folder / "<u>.onnx")
    cli("export", file, "--emit", "html", "-o", folder / "report.html")
    return folder / "report.html"


def shown(page, place):
    """The page once its script has shown that place, without the data and the script."""
    flags = "--headless", "--no-sandbox", "--disable-background-networking", "--timeout=60000"
    profile = f"--user-data-dir={page.parent}/profile", "--virtual-time-budget=30000"
    result = command("chromium", *flags, *profile, "--dump-dom", f"{page.as_uri()}#{place}")
    assert f'data-shows="{place}"' in result.stdout, result.stderr
    return re.sub(r"<script.*?</script>", "", result.stdout, flags=re.DOTALL)


def test_names_stay_text(page):
    dom = shown(page, "ir/0")
    assert "&lt;/script&gt;&lt;img src=x onerror=" in dom and "<h1>&lt;u&gt;.onnx</h1>" in dom
    assert "<img" not in dom and "<u>" not in dom and "onnx.Softmax" in dom


def test_it_lists_every_stage_and_shows_what_one_changed(page):
    stages = re.findall(r"<span[^>]*>([\w-]+)</span><small", shown(page, "ir/0"))
    assert stages[0] == "input" and stages[-1] == "assembly"
    dom = shown(page, f"diff/{stages.index('onnx-fuse')}")

    def rows(kind):
        return html.unescape(" ".join(re.findall(rf'"row {kind}">(.*?)</div>', dom)))

    assert "onnx.MatMul" in rows("removed") and "kernel.formula" in rows("added")
    assert "kernel.formula" not in rows("removed")


@pytest.mark.parametrize("picture", ["graph", "pool"])
def test_its_pictures_decode(page, picture):
    assert f'<img class="{picture}"' in shown(page, f"{picture}/0")
