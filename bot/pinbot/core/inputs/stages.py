"""Follows a Dockerfile's stages and variables as BuildKit does, for one platform and set of arguments."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from pinbot.core.config.recipes import PARENT, context_name
from pinbot.core.inputs.needs import (
    MAIN_CONTEXT,
    BaseImage,
    BuilderStage,
    ContextPath,
    Inheritance,
    Needs,
    Read,
    reads_of,
)
from pinbot.core.inputs.shell_words import Variables, expand
from pinbot.core.inputs.syntax import Instruction, ParsedDockerfile
from pinbot.core.oci.platforms import ARCHITECTURES, normalize_platform
from pinbot.errors import Place, Refusal, suggest
from pinbot.util import limits
from pinbot.util.grouping import grouped
from pinbot.util.text import one_line

_USE = re.compile(r"\$\{?(\w+)")
_SECRET_MOUNT = re.compile(r"type=(?!bind|cache|tmpfs)", re.IGNORECASE)
_USUAL_BUILDERS = ("linux/amd64", "linux/arm64")
_ALL_BUILDERS = sorted(normalize_platform(f"linux/{arch}") for arch in ARCHITECTURES)


@dataclass(eq=False)
class _Stage:
    start: Instruction
    name: str
    title: str  # as BuildKit shows it
    body: list[Instruction] = field(default_factory=list)
    needs: Needs = field(default_factory=Needs)
    uses: list[_Stage] = field(default_factory=list)  # those that it starts from, copies from or mounts
    parents: list[_Stage] = field(default_factory=list)  # those that it may start from
    runs_commands: bool = False
    mounts_secret: bool = False
    variables: dict[str, str | None] = field(default_factory=dict)
    env: dict[str, str | None] = field(default_factory=dict)  # those of them that ENV set
    triggers: list[Instruction] = field(default_factory=list)
    hides_env: bool = False  # it stands on an image whose ENV may not be known before the build
    error: Refusal | None = None  # which matters only if the target needs the stage


@dataclass
class Stages:
    _script: ParsedDockerfile
    _args: Mapping[str, str]
    _target_name: str  # empty for the last stage
    _platform: str
    _contexts: Collection[str]
    _inheritance: Inheritance
    _stand_ins: Mapping[str, str]  # as in a recipe

    def __post_init__(self) -> None:
        self._work = 0

        self._preamble, self._stages = _split_stages(self._script)
        self._named = {stage.name: stage for stage in self._stages if stage.name}
        self._numbered = {str(index): stage for index, stage in enumerate(self._stages)}
        self._target = self._find_target(self._target_name) if self._target_name else self._stages[-1]
        self._globals: dict[str | None, Variables] = {}
        self._earlier: dict[str, _Stage] = {}

    def needs(self) -> Needs:
        """Return what the stages that lead to the target use."""
        for stage in self._stages:
            self._apply_stage(stage)
            if stage.name:
                self._earlier[stage.name] = stage

        reached = self._reach([self._target], lambda stage: stage.uses)
        for stage in reached:
            if stage.error:
                raise stage.error
        needs = self._needs_of(reached)
        needs.triggers = [trigger.text for trigger in self._target.triggers]
        in_image = set(self._reach([self._target], lambda stage: stage.parents))
        needs.builders = self._builders_to_cache(reached, in_image)
        needs.in_image = self._needs_of([stage for stage in reached if stage in in_image])
        return needs

    def _needs_of(self, stages: list[_Stage]) -> Needs:
        """Return the images, context paths and arguments that these stages use."""
        declared = {name for stage in stages for name in stage.needs.arguments}
        return Needs(
            images=[image for stage in stages for image in stage.needs.images],
            sources=[source for stage in stages for source in stage.needs.sources],
            overridden={name for stage in stages for name in stage.needs.overridden},
            arguments=declared.union(self._arguments_in(" ".join(f"${name}" for name in declared))),
        )

    def _builders_to_cache(self, reached: list[_Stage], in_image: set[_Stage]) -> list[BuilderStage]:
        """Return the builder stages to cache: none that may hold a secret, or whose layers another has."""
        users = grouped((used, stage) for stage in reached for used in stage.uses)
        private = set(self._reach([stage for stage in reached if stage.mounts_secret], lambda s: users.get(s, [])))

        others = [stage for stage in reached if stage not in in_image and stage not in private]
        covered = {parent for stage in others for parent in stage.parents}
        builders = []
        for stage in others:
            chain = set() if stage in covered else set(self._reach([stage], lambda s: s.parents)) - in_image
            if any(each.runs_commands for each in chain):
                builders.append(BuilderStage(stage.title, frozenset(each.title for each in chain)))
        return builders

    def _reach(self, stages: list[_Stage], next_to: Callable[[_Stage], Iterable[_Stage]]) -> list[_Stage]:
        """Return these stages and all that `next_to` leads to from them, nearest first."""
        found, seen = list(stages), set(stages)
        for stage in found:
            self._spend(1)
            found += [other for other in dict.fromkeys(next_to(stage)) if other not in seen]
            seen.update(next_to(stage))
        return found

    def _find_target(self, target: str) -> _Stage:
        stage = self._named.get(target.lower()) or self._numbered.get(target)
        if not stage:
            raise Refusal(f"there is no stage named '{target}'", suggest(target, self._named), Place(self._script.file))
        return stage

    def _apply_stage(self, stage: _Stage) -> None:
        if stage.name in self._contexts:  # the context takes the stage's place
            stage.needs.sources.append(ContextPath(".", stage.start.place, stage.name))
            return
        if stage.name in self._stand_ins:
            self._start_from_image(stage, stage.name, is_sure=True)
            return
        self._apply_from(stage)
        for instruction in stage.body:
            self._apply(stage, instruction)

    def _apply_from(self, stage: _Stage) -> None:
        written = stage.start.arguments()[0]
        name = self._expand(written, self._globals_on(None), is_complete=True)
        names = [name] if name else self._names_by_builder(written)
        if not names:
            stage.error = _unknown_image_error(written, stage.start.place)
        for each in names:
            if each.lower() in self._earlier:
                self._start_from_stage(stage, self._earlier[each.lower()], is_sure=len(names) == 1)
            elif context_name(each) in self._contexts:
                stage.needs.sources.append(ContextPath(".", stage.start.place, context_name(each)))
            elif each != "scratch":
                self._start_from_image(stage, each, is_sure=bool(name))

    def _names_by_builder(self, written: str) -> list[str]:
        """Return all that a FROM may name, where that depends on the machine that builds."""
        names = {each: self._expand(written, self._globals_on(each), is_complete=True) for each in _ALL_BUILDERS}
        known = filter(None, names.values())
        chosen = [name for name in known if name.lower() in self._earlier or context_name(name) in self._contexts]
        if not chosen:
            chosen = [name for each in (*_USUAL_BUILDERS, self._platform) if (name := names.get(each))]
        return list(dict.fromkeys(chosen))

    def _start_from_stage(self, stage: _Stage, parent: _Stage, *, is_sure: bool) -> None:
        """Apply a FROM of an earlier stage. Unless it `is_sure` to name that one, no inherited variable is known."""
        stage.uses.append(parent)
        stage.parents.append(parent)
        self._spend(len(parent.variables))
        # The ARGs carry over, and then the ENVs are set again, those of the base image too.
        carried = parent.variables.keys() - parent.env.keys()
        overridden = carried & self._inheritance.env_names
        stage.needs.overridden |= overridden
        stage.variables = parent.variables | parent.env | dict.fromkeys(carried if parent.hides_env else overridden)
        stage.env = dict(parent.env)
        stage.hides_env = parent.hides_env
        for trigger in parent.triggers:
            self._apply(stage, trigger)
        if not is_sure:
            stage.variables, stage.env, stage.hides_env = {}, {}, True

    def _start_from_image(self, stage: _Stage, image: str, *, is_sure: bool) -> None:
        """Apply a FROM of a base image. `is_sure` is false if the name depends on the machine that builds."""
        start = stage.start
        base = BaseImage(
            image,
            start.place,
            line=start.lines.start if is_sure else None,
            starts_stage=True,
            is_from=is_sure and not start.flags_named("platform"),
            is_optional=not is_sure,
            arguments=self._arguments_in(start.arguments()[0]),
        )
        base = self._or_stand_in(base)
        stage.needs.images.append(base)
        stage.hides_env = bool(PARENT.search(base.image))
        for trigger in self._inheritance.triggers.get(base.image, []):
            self._apply(stage, Instruction.parse(trigger, "\\", start.place))

    def _or_stand_in(self, base: BaseImage) -> BaseImage:
        """Return the image that takes a base image's place, if one does. The build gets that as a named context."""
        name = context_name(base.image)
        if name not in self._stand_ins:
            return base
        return base._replace(image=self._stand_ins[name], line=None, arguments=(), context=name)

    def _arguments_in(self, written: str) -> tuple[str, ...]:
        """Return the ARGs above the first FROM that a word uses, and those that their defaults use."""
        used = set(_USE.findall(written))
        found = []
        for instruction in reversed(self._preamble if used else []):
            self._spend(len(instruction.text))
            for name, _, default in (word.partition("=") for word in reversed(instruction.words())):
                if name in used:
                    found.append(name)
                    used.update([] if name in self._args else _USE.findall(default))
        return tuple(dict.fromkeys(reversed(found)))

    def _apply(self, stage: _Stage, instruction: Instruction) -> None:
        """Update a stage's variables and needs for one instruction."""
        self._spend(len(instruction.text))
        if instruction.keyword == "arg":
            stage.needs.arguments.update(word.partition("=")[0] for word in instruction.words())
            self._declare(instruction, stage.variables, self._globals_on(None), is_complete=False)
        elif instruction.keyword == "env":
            values = self._env_values(instruction, stage.variables)
            stage.variables |= values
            stage.env |= values
        elif instruction.keyword == "onbuild":
            stage.triggers.append(instruction.trigger())
        elif instruction.keyword == "run":
            stage.runs_commands = True
            stage.mounts_secret |= any(_SECRET_MOUNT.search(flag.value) for flag in instruction.flags)
        for read in reads_of(instruction, lambda word: self._expand(word, stage.variables)):
            self._record_read(stage, instruction, read)

    def _declare(
        self, instruction: Instruction, variables: dict[str, str | None], outer: Variables, *, is_complete: bool
    ) -> None:
        """Set the variables of an ARG: from the recipe, or else its default, or else the `outer` ones.

        `is_complete` says that no base image can add to `variables`, so a name that they lack is unset.
        """
        for word in instruction.words():
            name, has_default, default = word.partition("=")
            if name in self._args:
                variables[name] = self._args[name]
            elif has_default:
                variables[name] = self._expand(default, variables, is_complete=is_complete)
            elif name in outer:
                variables[name] = outer[name]

    def _env_values(self, instruction: Instruction, variables: Variables) -> dict[str, str | None]:
        """Return the variables that an ENV sets. None is a value that only the build knows."""
        words = instruction.words()
        if words and "=" not in words[0]:
            words = [f"{words[0]}={instruction.rest.removeprefix(words[0]).lstrip()}"]
        values: dict[str, str | None] = {}
        for word in words:
            written, _, value = word.partition("=")
            name = self._expand(written, variables)
            if name is None:  # then it may set any of them
                self._spend(len(variables) + len(values))
                values = dict.fromkeys([*variables, *values])
            else:
                values[name] = self._expand(value, variables)
        return values

    def _record_read(self, stage: _Stage, instruction: Instruction, read: Read) -> None:
        """Add what a COPY, ADD or mount reads to a stage's needs: a context's path, another stage or an image."""
        self._spend(len(read.excludes) + len(read.origin))
        source = ContextPath(read.pattern, instruction.place, MAIN_CONTEXT, read.excludes, read.keeps_parents)
        if not read.origin:
            stage.needs.sources.append(source)
            return
        origin = self._expand_origin(read.origin, stage)
        if not origin:
            stage.error = stage.error or _unknown_image_error(read.origin, instruction.place)
            return
        other = self._numbered.get(origin) or self._named.get(origin.lower())
        context = other.name if other else context_name(origin)
        if context in self._contexts:
            stage.needs.sources.append(source._replace(context=context))
        elif other:
            stage.uses.append(other)
        elif origin != "scratch":
            line = instruction.lines.start if instruction.lines else None  # a trigger has no lines of its own
            stage.needs.images.append(self._or_stand_in(BaseImage(origin, instruction.place, line, read.flag)))

    def _expand_origin(self, written: str, stage: _Stage) -> str | None:
        if "$" not in written:
            return written
        outer = self._globals_on(None)
        self._spend(len(outer) + len(stage.variables))
        return self._expand(written, {**outer, **stage.variables}, is_complete=True)

    def _globals_on(self, builder: str | None) -> Variables:
        """Return the arguments above the first FROM, on a machine of that platform or on an unknown one."""
        if builder not in self._globals:
            predefined = _platform_arguments("BUILD", builder) | _platform_arguments("TARGET", self._platform)
            predefined["TARGETSTAGE"] = self._target_name or self._target.name or "default"
            variables = {name: self._args.get(name, value) for name, value in predefined.items()}
            for instruction in self._preamble:
                self._spend(len(instruction.text))
                self._declare(instruction, variables, {}, is_complete=True)
            self._globals[builder] = variables
        return self._globals[builder]

    def _expand(self, word: str, variables: Variables, *, is_complete: bool = False) -> str | None:
        return expand(word, variables, escape=self._script.escape, is_complete=is_complete, spend=self._spend)

    def _spend(self, work: int) -> None:
        """Count work, and refuse too much: with variables and triggers, a short Dockerfile can ask for no end of it."""
        self._work += work
        if self._work > limits.DOCKERFILE_WORK:
            help = "use fewer stages, triggers or substitutions"
            raise Refusal("the Dockerfile is too intricate to follow", help, Place(self._script.file))


def unnamed_stage(number: int) -> str:
    """Return the name that BuildKit shows for a stage with no `AS`."""
    return f"stage-{number}"


def _split_stages(script: ParsedDockerfile) -> tuple[list[Instruction], list[_Stage]]:
    """Return the ARGs above the first FROM, and the stages."""
    preamble = []
    stages: list[_Stage] = []
    for instruction in script.instructions:
        if instruction.keyword == "from":
            words = instruction.arguments()
            name = words[2].lower() if len(words) > 2 else ""
            stages.append(_Stage(instruction, name, name or unnamed_stage(len(stages))))
        elif stages:
            stages[-1].body.append(instruction)
        elif instruction.keyword == "arg":
            preamble.append(instruction)
    if not stages:
        raise Refusal("the Dockerfile has no FROM", "start it with one", Place(script.file))
    return preamble, stages


def _platform_arguments(prefix: str, platform: str | None) -> dict[str, str | None]:
    names = [prefix + name for name in ("PLATFORM", "OS", "ARCH", "VARIANT", "OSVERSION")]
    values: Iterable[str | None] = [platform, *platform.split("/"), "", ""] if platform else [None] * len(names)
    return dict(zip(names, values, strict=False))


def _unknown_image_error(written: str, place: Place) -> Refusal:
    return Refusal(
        f"cannot tell which image '{one_line(written)}' is",
        "give its ARG a default, or a value under the recipe's 'args', where {image:NAME} names a parent",
        place,
    )
