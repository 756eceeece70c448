"""`note`."""

import click

from passdown.cli import filters, output


@click.command(context_settings=output.FREE_TEXT)
@click.argument("kind", metavar="KIND", type=filters.KIND)
@click.argument("text")
@click.option("--detail", default="", help="The rationale or the fix.")
@click.option("--tag", "tags", multiple=True, help="A topic; may be repeated.")
@click.option(
    "--file",
    "cited",
    metavar="PATH",
    multiple=True,
    help="A file or file::symbol that it is about; may be repeated.",
)
@click.option("--replaces", metavar="ID", help="The entry that this one takes the place of.")
@click.option("--pin", is_flag=True, help="Tell every new session, before all else.")
@click.option("--global", "personal", is_flag=True, help="Keep it for all your projects.")
@output.json_option
def note(
    kind: str,
    text: str,
    detail: str,
    tags: tuple[str, ...],
    cited: tuple[str, ...],
    replaces: str | None,
    pin: bool,
    personal: bool,
    use_json: bool,
) -> None:
    """Save something for later sessions. KIND is one of:

    \b
      rule      how you want things done from now on
      decision  a choice that was made; --detail gives the reason
      gotcha    something that went wrong; --detail gives the fix
      question  something still open
      next      a step still to take
      context   a fact about the project
      process   a remark on how the work went
      summary   what a piece of work was

    \b
    Examples:
      passdown note rule "Never push without asking"
      passdown note gotcha "413 on upload" --detail "send 4 MB parts" --tag nginx
    """
    entry = output.memory().note(
        kind, text, detail, tags=tags, files=cited, replaces=replaces, pin=pin, personal=personal
    )
    output.print_saved(entry, use_json)
