"""The application: routes, guards and the page."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from knockon.api.graph import CausalGraph
from knockon.api.http import errors, maps, querying, questions
from knockon.api.http.answering import Answering
from knockon.api.http.guards import Guards
from knockon.api.http.turns import lanes

WEB = Path(__file__).parents[1] / "web"
DESCRIPTION = "What a set of documents says causes what. An answer reports claims in texts, not proof."


def create_app(graph: CausalGraph, token: str | None = None, processes: int = 1) -> FastAPI:
    """With no token it answers only to loopback names."""
    app = FastAPI(
        title="knockon",
        description=DESCRIPTION,
        version="1",  # of the interface, not of the package
        docs_url=None,  # both of these pages load scripts from a CDN
        redoc_url=None,
        exception_handlers=errors.HANDLERS,
        responses=errors.DOCUMENTED,
        generate_unique_id_function=lambda route: route.name,
        lifespan=_lifespan,
    )
    app.state.graph, app.state.lanes, app.state.answering = graph, lanes(), Answering(graph, processes)
    app.add_middleware(Guards, token=token)
    for routes in (questions, maps, querying):
        app.include_router(routes.router)

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(WEB / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows may have another on record, which browsers refuse
    app.mount("/web", StaticFiles(directory=WEB))
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.answering.close()
