"""Print a script that completes commands, flags and pin names.

examples:
  eval "$(pinbot completion bash)"    # in ~/.bashrc
  eval "$(pinbot completion zsh)"     # in ~/.zshrc, after compinit
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from importlib import resources


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh"), help="the shell")


def run(args: Namespace) -> int:
    if args.shell == "zsh":
        print("autoload -U +X bashcompinit && bashcompinit")
    print(resources.files("pinbot").joinpath("data/completion.bash").read_text(), end="")
    return 0
