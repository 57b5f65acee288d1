import csv
import re

import nbformat
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

from tests.browser.conftest import lab, screenshot
from tests.grading.classroom import FULL, NAME, Classroom, Notebook


def menu(page, *path):
    page.locator(".lm-MenuBar-itemLabel", has_text=path[0]).click()
    for label in path[1:]:
        page.locator(".lm-Menu-itemLabel").get_by_text(label, exact=True).last.click()


def notebook(page, heading):
    """The notebook in front, once it shows `heading` and its kernel is ready."""
    title = page.get_by_role("heading", name=heading)
    panel = page.locator(f"#{page.locator('.jp-NotebookPanel', has=title).get_attribute('id')}")
    # The indicator says idle before there is a kernel, so wait for the kernel's name first.
    expect(panel.locator(".jp-Toolbar-kernelName")).to_contain_text("Python 3")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Python 3 (ipykernel) | Idle")
    return panel


def scroll_to(page, target):
    """JupyterLab draws only the cells in view."""
    page.mouse.move(700, 500)
    for _ in range(200):
        if target.first.is_visible():
            target.first.scroll_into_view_if_needed()
            return target.first
        page.mouse.wheel(0, 400)
        page.wait_for_timeout(150)
    raise AssertionError(f"{target} never came into view")


def answer(page, cell, source):
    """Replace a cell's code, then run it and the check below it."""
    cell.locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)
    for _ in range(2):
        page.keyboard.press("Shift+Enter")
        page.wait_for_timeout(300)


def test_a_learners_first_hour(page, tmp_path):
    with lab("start", tmp_path, tmp_path / "jupyter") as address:
        page.goto(address)
        notebook(page, "Held Out")
        screenshot(page, "contents")
        page.get_by_role("link", name="A line through the data").click()
        lesson = notebook(page, "1. A line through the data")
        lesson.locator(".jp-CodeCell .cm-content").first.click()
        for _ in range(8):  # down to the first widget
            page.keyboard.press("Shift+Enter")
            page.wait_for_timeout(300)
        handle = lesson.locator(".noUi-handle").first
        handle.scroll_into_view_if_needed()
        picture = lesson.get_by_alt_text("A line that you can move")
        before = picture.get_attribute("src")
        handle.hover()
        page.mouse.down()
        page.mouse.move(handle.bounding_box()["x"] + 80, handle.bounding_box()["y"], steps=4)
        page.mouse.up()
        expect(picture).not_to_have_attribute("src", before)
        picture.scroll_into_view_if_needed()
        screenshot(page, "slider")

        scroll_to(page, lesson.get_by_role("link", name="assignment 1")).click()
        work = notebook(page, "Assignment 1")
        cells = work.locator(".jp-CodeCell")
        answer(page, cells.filter(has_text='STUDENT_ID = ""'), 'STUDENT_ID = "ada"')
        slope = scroll_to(page, cells.filter(has_text="slope = "))
        answer(page, slope, 'slope = lm("flipper_length ~ body_mass", penguins).coef.iloc[1]')
        expect(work.get_by_text("the response and the predictor swapped")).to_be_visible()
        screenshot(page, "not-yet")
        link = work.locator(".jp-OutputArea").get_by_role("link", name="lesson 01_line")
        section = re.search("“(.+)”", link.inner_text())[1]
        link.click()
        expect(lesson.get_by_role("heading", name=section)).to_be_in_viewport()
        screenshot(page, "section")
        page.locator(f".lm-DockPanel-tabBar [data-id='{work.get_attribute('id')}']").click()
        answer(page, slope, 'slope = lm("body_mass ~ flipper_length", penguins).coef.iloc[1]')
        expect(work.get_by_text("✓ Correct")).to_be_visible()

        work.get_by_text("Validate", exact=True).click()
        report = page.locator(".jp-Dialog")
        expect(report).to_contain_text("Not attempted: `intercept`")
        expect(report).not_to_contain_text("`slope`")
        screenshot(page, "validate")


def test_the_contents_page_follows_the_work_and_a_saved_slider_reopens_as_its_picture(page, tmp_path):
    with lab("start", tmp_path, tmp_path / "jupyter") as address:
        page.goto(address)
        contents = notebook(page, "Held Out")
        row = scroll_to(page, contents.locator(".heldout-progress tr", has_text=NAME))
        expect(row).to_contain_text("not started")
        work = Notebook(share_close="share_close = (errors <= 5).mean()")
        (tmp_path / f"workspace/release/{NAME}/{NAME}.ipynb").write_bytes(bytes(work))
        expect(row).to_have_text(f"{NAME}14 of 151 to go0 of 1411")
        screenshot(page, "progress")

        scroll_to(page, contents.locator(".jp-CodeCell", has_text="practice()")).locator(
            ".cm-content"
        ).click()
        page.keyboard.press("Shift+Enter")
        contents.get_by_role("link", name=f"001_{NAME}.ipynb").click()
        notebook(page, "Practice: How well will it predict?")
        label = page.locator(".lm-DockPanel-tabBar .lm-mod-current .lm-TabBar-tabLabel")
        assert label.evaluate("label => getComputedStyle(label, '::before').content") == '"Practice "'
        screenshot(page, "practice")

        lesson = nbformat.read(path := tmp_path / "workspace/lessons/01_line.ipynb", 4)
        lesson.cells = [cell for cell in lesson.cells if "widgets.fit_by_hand" in cell.source]
        view = {"model_id": "gone", "version_major": 2, "version_minor": 0}
        lesson.cells[0].outputs[0].data["application/vnd.jupyter.widget-view+json"] = view
        nbformat.write(lesson, path)
        NotebookNotary(data_dir=str(tmp_path / "jupyter")).sign(nbformat.read(path, 4))
        page.goto(address.replace("/?", "/lab/tree/lessons/01_line.ipynb?reset&"))
        expect(page.locator(".jp-RenderedImage img")).to_be_visible()
        expect(page.locator("#jp-main-statusbar")).to_contain_text("Python 3 (ipykernel) | Idle")


def test_a_mark_given_in_formgrader_reaches_the_feedback_and_the_export(page, tmp_path):
    room = Classroom(tmp_path / "course")
    room.submit("ada", Notebook(advice="Use it for the boat. <b>Not</b> for jackets."))
    room.grade()
    with lab("mark", room.root, tmp_path / "jupyter") as address:
        page.goto(address)
        menu(page, "Nbgrader", "Formgrader")
        formgrader = page.frame_locator("iframe")
        formgrader.get_by_role("link", name="Manual Grading").click()
        for heading in ("Assignment ID", "Notebook ID"):
            expect(formgrader.get_by_text(heading)).to_be_visible()
            formgrader.locator("tbody").get_by_role("link", name=NAME).click()
        formgrader.get_by_role("link", name="Submission #1").click()
        expect(formgrader.get_by_text("b>Not")).to_be_visible()
        expect(formgrader.locator("input#check_test_mae")).to_have_attribute("placeholder", "1")
        for field, value, saved in (
            ("input#advice", "3", "/grade/"),
            ("#advice-comment", "Why not?", "/comment/"),
        ):
            with page.expect_response(lambda r, saved=saved: saved in r.url and r.request.method == "PUT"):
                formgrader.locator(field).fill(value)
                formgrader.locator(field).blur()
        screenshot(page, "formgrader")

    room.run("heldout", "export", NAME, "--to", "csv", "--output", "marks.csv")
    with (room.root / "marks.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert (row["advice"], row["score"]) == ("3", str(FULL + 3))
    page.context.set_offline(True)
    page.goto((room.root / "feedback" / "ada" / NAME / f"{NAME}.html").as_uri())
    expect(page.locator("section").last).to_contain_text("3 / 4")
    expect(page.locator("section").last).to_contain_text(re.compile(r"Your instructor:\s*Why not\?"))
