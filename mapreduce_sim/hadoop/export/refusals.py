"""Refuses, by name, each feature of a job that the exported scripts would not keep."""

from collections.abc import Sequence

from mapreduce_sim.common.errors import JobError, SettingsError
from mapreduce_sim.hadoop.export.first_mapper import Readings
from mapreduce_sim.usercode.job import Job, function_name
from mapreduce_sim.usercode.variables import SavedVariables


def check_exportable(job: Job, readings: Readings, partitioned: Sequence[int]) -> None:
    """`partitioned` are the steps whose partitioner the scripts would call."""
    for encoding in {reading["encoding"] for reading in readings.values()}:
        if b"\0" in "\n".encode(encoding):
            raise SettingsError(
                f"Hadoop cannot cut {encoding} text into lines. Save the input as UTF-8."
            )
    features = ["another_round, because Hadoop runs each step once"] if job.rounds else []
    for number, step in enumerate(job.steps[1:], 2):
        features += [
            f"{function_name(role, number)}, because that step's mappers get rows out of order"
            for role in ("mapper_init", "mapper_final")
            if role in step.functions
        ]
    for number in partitioned:
        saved = SavedVariables([job.steps[number - 1].partitioner])
        if any("hash" in code.co_names for code in saved.code):
            features.append(
                f"{function_name('partitioner', number)}, because hash() differs from one mapper "
                "to the next. Use zlib.crc32(text.encode())"
            )
    if features:
        lines = "".join(f"\n  - {feature}" for feature in features)
        raise JobError(
            f"I cannot export this job. Its scripts would give other rows, as they do not keep:\n"
            f"{lines}\n\nIt still runs with `mrsim run`, on many cores or on Dask."
        )
