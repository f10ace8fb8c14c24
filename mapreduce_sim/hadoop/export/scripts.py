"""Writes a job's scripts. Each is self-contained, because Hadoop's nodes do not have mrsim."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mapreduce_sim.common.errors import JobError, MapReduceError
from mapreduce_sim.common.text import listed, one_line
from mapreduce_sim.hadoop.export.commands import advice, run_commands, script_names
from mapreduce_sim.hadoop.export.dependencies import data_files, modules_to_pack
from mapreduce_sim.hadoop.export.first_mapper import Readings
from mapreduce_sim.hadoop.export.refusals import check_exportable
from mapreduce_sim.hadoop.export.runtime import Settings
from mapreduce_sim.hadoop.export.tasks import needs_whole_partitions
from mapreduce_sim.usercode.inputs import input_name
from mapreduce_sim.usercode.job import Job, function_name
from mapreduce_sim.usercode.variables import SavedVariables

SCRIPT = '''\
#!/usr/bin/env python3
# A Hadoop Streaming {role}, written by `mrsim export`. It needs Python 3.10 or later.
# To change it, change {name} and export again.
#
{commands}

import os
import sys
from importlib.abc import ExecutionLoader
from importlib.util import spec_from_loader

NAME, ROLE, STEP = {name!r}, {role!r}, {step}
PARAMS = {params!r}
READINGS = {readings!r}
REDUCERS = {reducers!r}

JOB = {job}

# The modules that run the job: name -> (file name, code). Those called mapreduce_sim
# are part of mapreduce-sim, under the MIT licence.
MODULES = {{}}

{modules}


class Packed(ExecutionLoader):
    """Lets `import` find the modules above."""

    def find_spec(self, name, path=None, target=None):
        return spec_from_loader(name, self) if name in MODULES else None

    def is_package(self, name):
        return MODULES[name][0].endswith("__init__.py")

    def get_filename(self, name):
        return os.path.normpath(MODULES[name][0])

    def get_source(self, name):
        return MODULES[name][1]


if __name__ == "__main__":
    sys.meta_path.insert(0, Packed())
    folder = os.getcwd()
    os.chdir(os.path.dirname(os.path.abspath(__file__)))  # where any files that the job reads are
    runtime = __import__("mapreduce_sim.hadoop.export.runtime", fromlist=["main"])
    job, settings = runtime.JobFile(NAME, JOB, PARAMS), runtime.Settings(READINGS, REDUCERS)
    if sys.argv[1:] == ["--check"]:
        runtime.check(job)
    else:
        runtime.main(job, ROLE, STEP, settings, sys.argv[1:], folder)
'''


def export(job: Job, folder: str, readings: Readings, reducers: int) -> str:
    """Save the scripts, and return what to tell the user.

    The rows are to be those that `mrsim run` gives with this many reducers.
    """
    file = job.file
    assert file
    whole = [
        n for n, step in enumerate(job.steps, 1) if needs_whole_partitions(step, job, reducers)
    ]
    check_exportable(job, readings, whole if reducers > 1 else [])
    settings = Settings(readings, dict.fromkeys(whole, reducers))
    modules = modules_to_pack(file, settings.formats != {"lines"})
    data = data_files(file, modules)
    commands = run_commands(job, folder, list(data), settings)
    packed = "\n\n".join(
        f"MODULES[{name!r}] = {module.path!r}, {_literal(module.text)}"
        for name, module in modules.items()
    )
    scripts = {
        script: SCRIPT.format(
            role=role,
            step=step,
            name=one_line(file.name),
            commands="\n".join(f"# {one_line(line)}".rstrip() for line in commands.split("\n")),
            params=dict(file.overrides),
            readings=readings,
            reducers=settings.reducers,
            job=_literal(file.text),
            modules=packed,
        )
        for step in range(1, len(job.steps) + 1)
        for role, script in script_names(job, step, settings).items()
    }
    _save(Path(folder), scripts, data)
    saved = f"Saved {listed([*scripts, *data])} in {folder}."
    return "\n\n".join([f"{saved}\n{advice()}", commands, *_notes(job, settings)])


def _literal(text: str) -> str:
    """Code as a string that can still be read as code, wherever its own quotes allow."""
    for quotes in ("'''", '"""'):
        if quotes not in text and text.endswith("\n") and "\r" not in text:
            return f"r{quotes}{text}{quotes}"
    return repr(text)


def _save(folder: Path, scripts: dict[str, str], data: dict[str, str]) -> None:
    copies = {
        name: path
        for name, path in data.items()
        if not ((folder / name).exists() and (folder / name).samefile(path))
    }
    if existing := [name for name in [*scripts, *copies] if os.path.lexists(folder / name)]:
        raise MapReduceError(
            f"{folder} already has {listed(existing)}, and I never overwrite a file. "
            "Choose another folder."
        )
    with tempfile.TemporaryDirectory(prefix="mrsim-") as draft:
        for name, path in data.items():
            shutil.copyfile(path, Path(draft, name))
        for name, text in scripts.items():
            # With CRLF, a script that was exported on Windows would have a broken #! line.
            Path(draft, name).write_text(text, encoding="utf-8", newline="\n")
            Path(draft, name).chmod(0o755)
        _check_runs_alone(Path(draft, "mapper.py"))
        folder.mkdir(parents=True, exist_ok=True)
        for name in [*scripts, *copies]:
            shutil.copy(Path(draft, name), folder / name)


def _check_runs_alone(script: Path) -> None:
    """Load the job as a node would: with no installed packages, and away from its folder."""
    # Not a `Child`, whose messages would need our package on the script's path.
    command = [sys.executable, "-I", "-S", "-X", "utf8", str(script), "--check"]
    done = subprocess.run(
        command, input="", capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise JobError(
            "I cannot export this job, because it does not load away from its own folder, with "
            f"only\nthe standard library:\n\n{done.stderr.strip()}"
        )


def _notes(job: Job, settings: Settings) -> list[str]:
    notes, first = [], job.steps[0]
    saved = SavedVariables(first.functions.values())
    if saved.reaches(input_name) or any("input_name" in code.co_names for code in saved.code):
        notes.append(
            "On a cluster, input_name() is the file's path from the working folder, such as "
            "books/a.txt.\nA file outside that folder has its whole path."
        )
    if first.mapper_keeps_state:
        notes.append(
            "Hadoop cuts large input into other splits than `mrsim run` does. If the job's rows "
            "change with\n--split-size, they will change there too."
        )
    for step, reducers in settings.reducers.items():
        notes.append(
            f"{function_name('reducer', step)}.py gives the rows of `mrsim run --reducers "
            f"{reducers}`, however many reducers Hadoop has.\nIt holds one reducer's pairs in "
            "memory. For large input, export with more --reducers."
        )
    steps = dict(enumerate(job.steps, 1))
    if any(step.partitioner and n not in settings.reducers for n, step in steps.items()):
        notes.append(
            "The job's partitioner is left out, because Hadoop accepts one only in Java. The rows "
            "are the same,\nbut Hadoop's own hash chooses each row's part file."
        )
    notes += [
        f"{function_name('combiner', n)} is left out, to keep values in their order."
        for n, step in steps.items()
        if step.combiner and "combiner" not in script_names(job, n, settings)
    ]
    return notes
