"""`Memory`: the one way in for the CLI, the MCP server, the worker and programs.

Its verbs are in `reading` and `changing`. Most need modules that take longer to load than a search
takes, so they import those on use.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from passdown.memory.changing import Changing

if TYPE_CHECKING:
    from passdown.guards.verbs import Guards
    from passdown.install.verbs import Setup
    from passdown.memory.overview import Overview
    from passdown.memory.reports import Reports
    from passdown.memory.review import Review
    from passdown.modes.verbs import Modes


class Memory(Changing):
    """The memory of the project that `folder` lies in. Expected failures are `PassdownError`.

    Its methods are public. Its properties group the verbs that only our own commands need.
    """

    @property
    def guards(self) -> Guards:
        from passdown.guards.verbs import Guards

        return Guards(self._project)

    @property
    def modes(self) -> Modes:
        from passdown.modes.verbs import Modes

        return Modes(self._project)

    @property
    def overview(self) -> Overview:
        from passdown.memory.overview import Overview

        return Overview(self._project, self.search)

    @property
    def reports(self) -> Reports:
        from passdown.memory.reports import Reports

        return Reports(self._project, self._read)

    @property
    def setup(self) -> Setup:
        from passdown.install.verbs import Setup

        return Setup(self._project)

    @property
    def review(self) -> Review:
        from passdown.memory.review import Review

        return Review(self._project, self._after_change)
