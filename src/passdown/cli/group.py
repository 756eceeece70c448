"""A group of commands that answers a mistyped name with the nearest one."""

import click


class Group(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        typed, names = args[0], self.list_commands(ctx)
        if typed in names or typed.startswith("-") or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        from difflib import get_close_matches

        begun = [name for name in names if typed and name.startswith(typed.lower())]
        nearest = (begun or get_close_matches(typed.lower(), names))[:1]
        guess = "".join(f" Did you mean `{ctx.command_path} {name}`?" for name in nearest)
        raise click.UsageError(f"No such command {typed!r}.{guess}", ctx)
