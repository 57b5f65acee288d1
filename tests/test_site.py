import subprocess
import sys
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.course.harness import ASSIGNMENTS, ROOT


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    site = tmp_path_factory.mktemp("build") / "site"
    options = ["--quiet", "--fail-on-warning", "--conf-dir", ROOT / "docs/site"]
    subprocess.run([sys.executable, "-m", "sphinx", *options, ROOT, site], check=True)
    paths = (path for path in site.rglob("*.html") if "_static" not in path.parts)
    return {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}


def test_no_link_is_broken_and_nothing_is_fetched_from_elsewhere(pages):
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for tag in page.select("a[href], link[href], [src]"):
            link = urlsplit(tag.get("href") or tag.get("src") or "")
            if link.scheme:
                assert tag.name == "a"
                continue
            target = (path.parent / unquote(link.path)).resolve() if link.path else path
            assert target.is_file() and (not link.fragment or link.fragment in ids[target]), (path.name, tag)


def test_each_lesson_has_its_figures_its_folded_answers_and_its_maths(pages):
    lessons = [page.article for path, page in pages.items() if path.stem in ASSIGNMENTS]
    assert len(lessons) == 14 and sum(len(lesson.select("math")) for lesson in lessons) > 100
    for lesson in lessons:
        assert len([image for image in lesson.select("img") if len(image["alt"]) > 40]) >= 5
        assert len(lesson.select("details p")) >= 2 and lesson.select("a.download")
        prose = " ".join(
            text for each in lesson.select("p") for text in each.find_all(string=True, recursive=False)
        )
        assert "\\" not in prose and "$$" not in prose
