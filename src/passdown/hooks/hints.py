"""The hooks that bring an entry back when it is needed."""

from passdown.hooks.call import Answer, Call


def reset(call: Call, answer: Answer) -> None:
    return


def on_prompt(call: Call, answer: Answer) -> None:
    return


def on_failure(call: Call, answer: Answer) -> None:
    return


def on_file(call: Call, answer: Answer) -> None:
    return


def on_subagent(call: Call, answer: Answer) -> None:
    return
