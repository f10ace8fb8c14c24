"""`mrsim streaming`"""

import os
import sys
from dataclasses import replace

import click

from mapreduce_sim.cli.file_use import will_read, will_write
from mapreduce_sim.cli.options import cluster_options
from mapreduce_sim.cli.running import check_report, print_summary, report_option, run_job
from mapreduce_sim.common.text import one_line, plural
from mapreduce_sim.engine.cluster import Cluster
from mapreduce_sim.engine.run_spec import RunSpec
from mapreduce_sim.formats.files import find_files


# With -h as an option, click would pick the h out of Hadoop's flags, such as -cacheFile.
@click.command(
    "streaming", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
)
@click.argument("flags", metavar="HADOOP-FLAGS...", nargs=-1, type=click.UNPROCESSED)
@cluster_options
@click.option("--encoding", default="utf-8", metavar="NAME", help="Convert the input to UTF-8.")
@report_option
def streaming_command(
    flags: tuple[str, ...], cluster: Cluster, encoding: str, report: str | None
) -> None:
    """Run Hadoop Streaming programs, in any language.

    Write `mrsim streaming` in place of `hadoop jar hadoop-streaming.jar`. As in Hadoop, there is
    one reducer and a split is up to 128 MB, unless you say otherwise.

    \b
      mrsim streaming -input books -output counts -mapper map.py -reducer sum.py

    \b
    Hadoop's flags:
      -input PATH         A file, a folder or a pattern. Repeatable.
      -output FOLDER      For part-00000 and the rest. It must not exist.
      -mapper COMMAND     Reads lines, and prints key<TAB>value lines.
      -combiner COMMAND   Shrinks a mapper's output before the shuffle.
      -reducer COMMAND    Reads those lines sorted by key. Or NONE, or aggregate.
      -numReduceTasks K   Reduce tasks. With 0 there is no shuffle. [1]
      -files A,B#NAME     Put files in each task's folder. Also -file A.
      -archives A#NAME    Unpack a zip or tar file in each task's folder.
      -partitioner CLASS  KeyFieldBasedPartitioner, to use part of the key.
      -inputformat CLASS  KeyValueTextInputFormat or NLineInputFormat.
      -cmdenv NAME=VALUE  Set an environment variable. Repeatable.
      -D NAME=VALUE       One of Hadoop's settings. Repeatable.
    """
    from mapreduce_sim.hadoop.streaming.arguments import read_arguments
    from mapreduce_sim.hadoop.streaming.executor import StreamingExecutor
    from mapreduce_sim.hadoop.streaming.job_input import StreamingInput
    from mapreduce_sim.hadoop.streaming.job_output import output_folder

    if flags[-1:] in [("-h",), ("-help",), ("-info",)]:
        click.echo(click.get_current_context().get_help())
        return
    config = read_arguments(flags, cluster.reducers)
    cluster = replace(cluster, reducers=max(1, config.reducers))
    inputs = [file for given in config.inputs for file in find_files(given)]
    will_read(config.inputs)
    will_write(os.path.join(config.output, "part-00000"))
    check_report(report, [*inputs, *filter(os.path.isfile, config.own_files)])
    source = StreamingInput(config, encoding)
    _print_notes([*config.notes, *source.notes()])
    with output_folder(config) as results:
        executor = StreamingExecutor(config, results)
        spec = RunSpec(executor.job, source, cluster, executor.backend)
        result = run_job(spec, config.name, report)
    parts = plural(len(os.listdir(config.output)) - 1, "part file")
    print(one_line(f"Saved {parts} in {config.output}."), file=sys.stderr)
    print_summary(result.summary)
    notes = list(executor.notes.values())
    if (counters := len(result.summary.counters)) > config.max_counters:
        notes.append(
            f"Hadoop would fail: the job has {counters:,} counters, and its limit is "
            f"{config.max_counters:,}. To count many things, give pairs to the reducer."
        )
    _print_notes(notes)


def _print_notes(notes: list[str]) -> None:
    for note in dict.fromkeys(notes):
        print(one_line(f"Note: {note}"), file=sys.stderr)
