"""Write each pin's reference to a file named after it, with no newline.

A tag that production really lacks resolves to staging, unless it failed validation. A failed look-up is exit 3.

examples:
  pinbot resolve ci_cpu ci_gpu --base-dir .docker-image-names
  pinbot resolve --lookup-only ci_cpu
"""

import os
from argparse import ArgumentParser, Namespace

from pinbot.commands import get
from pinbot.errors import UsageError
from pinbot.project.location import write_atomically
from pinbot.report import terminal
from pinbot.util.parallel import parallel_map


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="images, or globs")
    parser.add_argument("--base-dir", metavar="DIR", default=".docker-image-names", help="where (default: %(default)s)")
    parser.add_argument("--lookup-only", metavar="NAME", help="only print this pin, without the network")
    parser.add_argument("--candidate", action="store_true", help="the images for the committed tree, pinned yet or not")


def run(args: Namespace) -> int:
    if bool(args.lookup_only) == bool(args.names):
        raise UsageError("give either names or --lookup-only NAME", "see 'pinbot resolve --help'")
    if args.lookup_only:
        return get.run(Namespace(file=args.file, name=args.lookup_only, at=None, candidate=args.candidate))
    from pinbot.features.query.candidate import images_for_tree, resolve
    from pinbot.project.project import Project  # with the registry client, which is slow to import

    project = Project(args.file)
    names = project.config.select(args.names)
    images = images_for_tree(project, names) if args.candidate else {}
    # All are resolved before any is written, so that a failure leaves no mix of old and new.
    references = parallel_map(lambda name: resolve(project, name, images.get(name)), names)
    for name, reference in zip(names, references, strict=True):
        write_atomically(os.path.join(os.path.abspath(args.base_dir), name.replace("/", "_")), str(reference).encode())
        terminal.show(f"{name}  {reference}")
    return 0
