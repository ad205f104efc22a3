"""Requests wait for their turn without holding a thread, so slow ones never keep a question waiting."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

from fastapi import Depends, Request

AT_ONCE = {"lookups": 2, "maps": 2, "queries": 2}


def lanes() -> dict[str, asyncio.Semaphore]:
    return {lane: asyncio.Semaphore(width) for lane, width in AT_ONCE.items()}


def in_lane(lane: str) -> list[Any]:
    """The dependencies of a route that runs in this lane."""

    async def turn(request: Request) -> AsyncIterator[None]:
        await request.body()  # a client that sends slowly takes no turn meanwhile
        async with request.app.state.lanes[lane]:
            yield

    return [Depends(turn, scope="function")]
