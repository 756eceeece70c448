"""Finding and rendering templates: the user's own copy first, never a project's."""

import os

from passdown.base import files, folders, textfile
from passdown.base.errors import PassdownError


def bundled(*parts: str) -> str:
    here = os.path.dirname(os.path.dirname(__file__))
    checkout = os.path.normpath(os.path.join(here, "..", "..", "templates"))
    shipped = os.path.join(here, "_templates")
    return os.path.join(shipped if os.path.isdir(shipped) else checkout, *parts)


def read(name: str) -> str:
    own = folders.config("templates", name)
    text = textfile.parsed(own, str) if os.path.isfile(own) else files.read_own(bundled(name))
    return str(text).replace("\r\n", "\n")


def render(name: str, **values: object) -> str:
    import jinja2

    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined,
        autoescape=name.endswith(".html"),
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    try:
        return environment.from_string(read(name)).render(values)
    except jinja2.TemplateError as error:
        own = folders.config("templates", name)
        raise PassdownError(f"Template {name}: {error}. Correct or delete {own}.") from None
