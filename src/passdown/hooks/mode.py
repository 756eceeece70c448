"""The hooks that keep a session's mode."""

from passdown.hooks.call import Answer, Call


def begin(call: Call, answer: Answer) -> None:
    return


def on_prompt(call: Call, answer: Answer) -> None:
    return
