"""How results show in a notebook. The views sit above the result types, so they load only when asked."""

from importlib import import_module


class Displayed:
    """A result that Jupyter shows typeset."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return import_module("symbounds.render.views.lookup").for_notebook(self, "html")

    def _repr_markdown_(self) -> str:
        return import_module("symbounds.render.views.lookup").for_notebook(self, "markdown")
