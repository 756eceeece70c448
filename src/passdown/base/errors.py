"""Expected failures, and how any failure is put in one line."""


class PassdownError(Exception):
    """An expected failure. Its message is one line that names the cause and the remedy."""


class ChangedMeanwhile(PassdownError):
    """Someone saved a log between our reading and our writing it."""


class WriterUnavailable(PassdownError):
    """The model writer cannot work for any session, so there is no use in trying the next."""


def describe(error: BaseException) -> str:
    if isinstance(error, PassdownError):
        line = str(error)
    elif isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        line = f"{place}{error.strerror}. Check the path, its permissions and the free disk space."
    else:
        line = f"{type(error).__name__}: {error}"
    return " ".join(line.split())
