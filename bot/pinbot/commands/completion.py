"""Print a script that completes commands, flags and pin names.

examples:
  eval "$(pinbot completion bash)"    # in ~/.bashrc
  eval "$(pinbot completion zsh)"     # in ~/.zshrc, after compinit
"""

import re
from argparse import ArgumentParser, Namespace

from pinbot.commands import table

# What an argument can be, by its flag or else its metavar. data/completion.* define the functions.
_FILES = {"bash": "_shtab_compgen_files", "zsh": "_files"}
_PINS = {"bash": "_pinbot_pins", "zsh": "_pinbot_pins"}
_VALUES = {
    "--file": _FILES,
    "FILE": _FILES,
    "DIR": {"bash": "_shtab_compgen_dirs", "zsh": "_files -/"},
    "NAME": _PINS,
    "REV": {"bash": "_pinbot_revisions", "zsh": "_pinbot_revisions"},
    "--platform": {"bash": "_pinbot_platforms", "zsh": "(linux/amd64 linux/arm64)"},
    "--tag": {"bash": "_pinbot_tags", "zsh": "(newest)"},
    # These names are not those of pins.
    "--check": {"bash": "", "zsh": ""},
    "--runner": {"bash": "", "zsh": ""},
}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh"), help="the shell")


def run(args: Namespace) -> int:
    from importlib import resources

    import shtab

    script = shtab.complete(_whole_parser(), args.shell)
    print(_mended_for_zsh(script) if args.shell == "zsh" else script)
    print(resources.files("pinbot").joinpath(f"data/completion.{args.shell}").read_text(), end="")
    return 0


def _whole_parser() -> ArgumentParser:
    """Return a parser with every command as a subparser. No other command builds it, since it imports them all."""
    top = table.top_parser()
    _mark_values(top)
    commands = top.add_subparsers(parser_class=ArgumentParser)
    for name, summary in table.COMMANDS.items():
        own = table.parser_of(name)
        if name in table.TAKE_A_COMMAND:  # so that the shell offers files after "--"
            own.add_argument("rest", nargs="*", metavar="FILE", help="a command")
        _mark_values(own)
        commands.add_parser(name, help=summary, parents=[own], add_help=False)
    return top


def _mended_for_zsh(script: str) -> str:
    """Return shtab's script, mended so that zsh completes every `NAME...` and knows `--flag=value`."""
    script = script.replace('"(*)::', '"*:')
    flag_with_value = r'(--[a-z-]+)(?=(?:}")?\[.*\]:)'
    return re.sub(rf'(?<=[",]){flag_with_value}', r"\1=", script)


def _mark_values(parser: ArgumentParser) -> None:
    """Tell shtab how to complete each argument's value."""
    for action in parser._actions:
        if key := next((key for key in (*action.option_strings, str(action.metavar)) if key in _VALUES), None):
            action.complete = _VALUES[key]  # type: ignore[attr-defined]  # where shtab looks
