"""An IPython shell that behaves as a notebook's kernel does, and collects each cell's outputs."""

import io
import re
import subprocess
import sys
import traceback
from base64 import b64encode
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.formatters import DisplayFormatter
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.figure import Figure
from traitlets.config import Config

from helpers.grading.sandbox.obstacles import Blocked, obstacle
from helpers.plots.style import Described

CELL_TEXT = 50_000
CELL_OUTPUTS = 200
SHOWN = ["text/plain", "image/png", "image/jpeg"]  # the rest could run as script in the instructor's browser


class Outputs:
    """One cell's outputs. Past the limits they are dropped, and the code runs on."""

    def __init__(self) -> None:
        self.items: list[dict[str, Any]] = []
        self.text_left = CELL_TEXT
        self.pictures_left = 0
        self.defers = False
        self.undrawn: list[Any] = []

    def take(self) -> list[dict[str, Any]]:
        items, self.items, self.text_left = self.items, [], CELL_TEXT
        return items

    def clip(self, text: str) -> str:
        left, self.text_left = self.text_left, self.text_left - len(text)
        return text if len(text) <= left else text[:left] + "\n[output cut short]\n" if left >= 0 else ""

    def write(self, name: str, text: str) -> None:
        if text := self.clip(text):
            if self.items and self.items[-1].get("name") == name:
                self.items[-1]["text"] += text
            elif len(self.items) < CELL_OUTPUTS:
                self.items.append({"name": name, "text": text})

    def display(self, data: dict[str, Any]) -> None:
        kept = {"text/plain": self.clip(str(data.get("text/plain", "")))}
        for kind in set(SHOWN[1:]) & set(data):
            self.pictures_left -= len(data[kind])
            if self.pictures_left >= 0:
                kept[kind] = b64encode(data[kind]).decode() if isinstance(data[kind], bytes) else data[kind]
        if any(kept.values()) and len(self.items) < CELL_OUTPUTS:
            self.items.append({"data": kept})

    def put_off(self, figure: Any) -> None:
        if len(self.items) < CELL_OUTPUTS:
            self.items.append({"undrawn": len(self.undrawn)})
            self.undrawn.append(figure)


OUTPUTS = Outputs()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def write(self, text: str) -> int:
        OUTPUTS.write(self.name, text)
        return len(text)

    def close(self) -> None:
        pass


class Publisher(DisplayPublisher):
    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        OUTPUTS.display(data)

    def clear_output(self, wait: bool = False) -> None:
        OUTPUTS.items.clear()


class Formatter(DisplayFormatter):
    def format(self, obj: Any, *args: Any, **kwargs: Any) -> Any:
        if OUTPUTS.defers and isinstance(obj, Figure | Described):
            OUTPUTS.put_off(obj)
            return {}, {}
        return super().format(obj, *args, **kwargs)


class Hook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        OUTPUTS.display(format_dict)


class Shell(InteractiveShell):
    """Unlike a kernel, it goes on with a cell after a statement that only grading has stopped."""

    # It hears of each top-level statement of a cell, and gives the reason to skip it, or "".
    before_statement: Callable[[], str] = staticmethod(str)
    blocked = Blocked()
    depth = 0

    async def run_ast_nodes(  # type: ignore[override]
        self, nodelist: list[Any], cell_name: str, interactivity: str, compiler: Any, result: Any
    ) -> bool:
        for node in nodelist:
            skipped = self.before_statement() if self.depth == 0 else ""
            cause, failed = skipped or self.blocked.behind(node), False
            if not skipped:
                shown = interactivity if node is nodelist[-1] or interactivity == "all" else "none"
                self.depth += 1
                try:
                    failed = await super().run_ast_nodes([node], cell_name, shown, compiler, result)
                finally:
                    self.depth -= 1
                cause = cause or obstacle(result.error_in_exec)
            if failed and not cause:
                return True
            result.error_in_exec = None
            self.blocked.note(node, cause)
        return False

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self, active_types=SHOWN)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        # IPython's own reads and colours the source of every frame, which takes longer than most cells.
        error = (exc_tuple or sys.exc_info())[1]
        text = f"{type(error).__name__}: {error}"
        # For other errors `traceback` seeks a name to suggest, in folders that confinement may have closed.
        if isinstance(error, SyntaxError):
            text = "".join(traceback.format_exception_only(error))
        OUTPUTS.items.append({"ename": type(error).__name__, "evalue": text.strip()[:2000]})

    def _format_exception_for_storage(self, exception: BaseException, *args: Any, **kwargs: Any) -> Any:
        return {}

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def showindentationerror(self) -> None:
        self.showtraceback()

    def _tee(self, channel: str) -> Any:
        return nullcontext()  # IPython would keep a copy of all output, however much

    def ask_exit(self) -> None:
        pass

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def enable_matplotlib(self, gui: Any = None) -> Any:
        chosen = super().enable_matplotlib("inline")
        plt.uninstall_repl_displayhook()  # it would render each figure for a window that is not there
        return chosen

    def system(self, cmd: str) -> None:  # type: ignore[override]
        if re.search(r"\b(pip3?|conda|mamba)\b.* install\b", cmd):
            print("Nothing is installed during grading.")
            return
        command = self.var_expand(cmd, depth=1)
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        print(done.stdout.decode(errors="replace"), end="")
        self.user_ns["_exit_code"] = done.returncode


def no_input(*args: Any, **kwargs: Any) -> str:
    raise StdinNotImplementedError("Nobody can type an answer during grading.")


def new_shell() -> Shell:
    config = Config({"HistoryManager": {"enabled": False}, "InlineBackend": {"figure_formats": {"png"}}})
    shell = Shell.instance(config=config, display_pub_class=Publisher, displayhook_class=Hook)
    shell.enable_matplotlib()
    for name in ("pip", "conda", "mamba"):
        shell.register_magic_function(lambda _: shell.system("pip install"), magic_name=name)
    return shell
