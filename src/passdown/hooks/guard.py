"""The hooks that enforce guards."""

from passdown.hooks.call import Answer, Call


def on_prompt(call: Call, answer: Answer) -> None:
    return


def check(call: Call, answer: Answer) -> None:
    return
