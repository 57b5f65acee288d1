"""What `heldout start` adds to JupyterLab, so that nothing in a notebook that has been opened is stale."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from jupyter_server.utils import url_path_join
from tornado import web

from helpers.learner.scores import live, progress

ADDRESS = "heldout/progress"
WIDGET = "application/vnd.jupyter.widget-view+json"
_ONE_AT_A_TIME = ThreadPoolExecutor(1)


class Contents(AsyncLargeFileManager):
    async def get(self, *args: Any, **kwargs: Any) -> Any:
        model = await super().get(*args, **kwargs)
        for cell in _code_cells(model):
            _keep_only_stills(cell)
            if "helpers.learner.scores" in cell["source"] and cell["source"].rstrip().endswith(
                "\nprogress()"
            ):
                cell["outputs"], cell["metadata"]["trusted"] = [_live_progress()], True
        return model

    async def save(self, model: Any, path: str = "") -> Any:
        for cell in _code_cells(model):
            _keep_only_stills(cell)
        return await super().save(model, path)


def _code_cells(model: Any) -> list[Any]:
    cells = (model.get("content") or {}).get("cells", ()) if model.get("type") == "notebook" else ()
    return [cell for cell in cells if cell.get("cell_type") == "code"]


def _keep_only_stills(cell: Any) -> None:
    """A slider goes with its kernel, and JupyterLab would then show an error in its picture's place."""
    for output in cell.get("outputs", ()):
        if "image/png" in output.get("data", {}) and "alt" in output.get("metadata", {}):
            output["data"].pop(WIDGET, None)


def _live_progress() -> dict[str, Any]:
    page = live("<p>If your progress does not appear in a moment, run this cell.</p>")
    return {"output_type": "display_data", "data": {"text/html": page}, "metadata": {}}


class Table(JupyterHandler):
    auth_resource = "contents"

    @web.authenticated
    @authorized
    async def get(self) -> None:
        now = await asyncio.wrap_future(_ONE_AT_A_TIME.submit(progress, self.contents_manager.root_dir))
        self.finish(now.table())


class Style(JupyterHandler):
    @web.authenticated
    def get(self) -> None:
        self.set_header("Content-Type", "text/css")
        self.finish(Path(__file__).with_name("lab.css").read_bytes())


def _load_jupyter_server_extension(server: Any) -> None:
    server.web_app.settings.setdefault("page_config_data", {})["heldoutProgress"] = ADDRESS
    routes = {ADDRESS: Table, "custom/custom.css": Style}
    server.web_app.add_handlers(
        ".*", [(url_path_join(server.base_url, at), each) for at, each in routes.items()]
    )


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
