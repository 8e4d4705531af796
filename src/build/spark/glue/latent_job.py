"""The script that spark-submit runs.

It starts Latent's Node driver, and carries out the driver's requests on Spark. cluster.ts is the other end.
"""

import json
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, cast

import latent_pipe
import numpy
import pyarrow
from latent_pipe import END, FAILED, Frame, Node
from pyspark import RDD, SparkConf, StorageLevel
from pyspark.sql import SparkSession
from pyspark.sql import functions as sql

DEFAULTS = {
    "spark.executorEnv.LC_ALL": "C.UTF-8",
    "spark.rdd.compress": "false",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "1",
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    "spark.sql.parquet.binaryAsString": "true",
    "spark.sql.parquet.mergeSchema": "true",
}


def batches(rows: Iterable[Any]) -> Iterator[Frame]:
    """Group input lines into batches of about 4 MiB, each from one file.

    A batch starts with a JSON header: the file, the byte offset of its piece and the number of the first line.
    """
    for (file, start), group in groupby(rows, lambda row: row[:2]):
        lines, size, first = [], 0, 1
        for row in group:
            lines.append(row[2])
            size += len(row[2]) + 1
            if size > 2**22:
                yield 0, b"\n".join([json.dumps([file, start, first]).encode(), *lines])
                lines, size, first = [], 0, first + len(lines)
        yield 0, b"\n".join([json.dumps([file, start, first]).encode(), *lines])


def vectors(tables: Iterable[Any]) -> Iterator[Any]:
    """Convert blobs to Arrow record batches. A blob is a JSON array of ids on one line, then their float32 vectors."""
    for blob in (cell.as_py() for table in tables for cell in table.column(0)):
        line, _, body = blob.partition(b"\n")
        ids, values = json.loads(line), numpy.frombuffer(body, "<f4")
        offsets = numpy.arange(0, len(values) + 1, len(values) // len(ids), dtype="int32")
        yield pyarrow.record_batch([ids, pyarrow.ListArray.from_arrays(offsets, values)], ["id", "vector"])


class Job:
    """A Spark session that serves the Node driver.

    Each public method handles the request of the same name. A dataset is identified by its index in `datasets`.
    """

    def __init__(self, settings: dict[str, Any]) -> None:
        conf = SparkConf()
        for name, value in DEFAULTS.items():
            conf.setIfMissing(name, value)
        self.spark = SparkSession.builder.config(conf=conf).getOrCreate()
        self.context: Any = self.spark.sparkContext
        self.context.addPyFile(latent_pipe.__file__)
        self.run = partial(latent_pipe.run, settings["command"], settings["build"])
        self.datasets: list[RDD[Frame]] = []
        self.task: Any = None
        self.java = cast(Any, self.context._jvm)
        self.path = self.java.org.apache.hadoop.fs.Path
        self.out = self.path(settings["out"])
        self.files: Any = None
        self.unfinished: list[Any] = []

    def _add(self, dataset: RDD[Frame]) -> int:
        self.datasets.append(dataset)
        return len(self.datasets) - 1

    def claim(self) -> list[bytes]:
        """Create the output folder, and return the paths that the job may write, and must delete if it fails.

        Return no paths if the folder is not empty or cannot be created.
        """
        self.files = self.out.getFileSystem(self.context._jsc.hadoopConfiguration())
        self.files.setWriteChecksum(False)
        exists = self.files.exists(self.out)
        if (exists and self.files.listStatus(self.out)) or not self.files.mkdirs(self.path(self.out, "_partial")):
            return []
        names = ["_partial", "documents", "model.db"]
        self.unfinished = [self.path(self.out, name) for name in names] + ([] if exists else [self.out])
        return [self.files.makeQualified(path).toString().encode() for path in self.unfinished]

    def cores(self) -> int:
        return int(self.context.defaultParallelism)

    def empty(self, partitions: int) -> int:
        return self._add(self.context.parallelize([], partitions))

    def read(self, paths: list[str], form: str | None) -> int:
        reader = self.spark.read.option("recursiveFileLookup", "true")
        table, line = reader.text(paths), sql.col("value")
        if form == "parquet" or (not form and any(name.lower().endswith(".parquet") for name in table.inputFiles())):
            table, line = reader.parquet(*paths), sql.to_json(sql.struct("*"))
        rows = table.select(sql.input_file_name(), sql.input_file_block_start(), line.cast("binary"))
        return self._add(rows.rdd.mapPartitions(batches))

    def map(self, source: int, task: bytes) -> int:
        run, shared = self.run, self.context.broadcast(task)
        self.task = shared
        return self._add(
            self.datasets[source].mapPartitionsWithIndex(lambda i, frames: run(shared.value, i, frames), True)
        )

    def keep(self, source: int, level: str) -> int:
        return self._add(self.datasets[source].persist(getattr(StorageLevel, level)))

    def shuffle(self, source: int, partitions: int) -> int:
        # The identity `map` drops the RDD's partitioner. Otherwise Spark would assume that the frames are already in
        # the right partitions, and skip the shuffle.
        return self._add(self.datasets[source].map(lambda frame: frame).partitionBy(partitions, int))

    def coalesce(self, source: int, partitions: int) -> int:
        return self._add(self.datasets[source].coalesce(partitions))

    def collect(self, source: int, limit: int | None) -> list[bytes]:
        blobs = self.datasets[source].values()
        return blobs.take(limit) if limit else blobs.collect()

    def sum(self, source: int, dtype: str, task: bytes) -> list[bytes]:
        self.map(source, task)
        panels = self.datasets.pop().map(lambda frame: numpy.frombuffer(frame[1], dtype))
        total = panels.treeReduce(lambda a, b: numpy.add(a, b, dtype="float64"))
        self.task.destroy()
        return [total.astype(dtype).tobytes()]

    def publish(self, source: int, model: str) -> None:
        folder = self.path(self.out, "_partial")
        blobs = self.spark.createDataFrame(self.datasets[source], "key int, blob binary").select("blob")
        blobs.mapInArrow(vectors, "id string, vector array<float>").write.parquet(f"{folder.toString()}/documents")
        self.files.copyFromLocalFile(self.path(self.java.java.io.File(model).toURI()), self.path(folder, "model.db"))
        for name in ["documents", "model.db"]:
            if not self.files.rename(self.path(folder, name), self.path(self.out, name)):
                raise OSError(f"{name} could not be moved into {self.out.toString()}.")
        self.unfinished = [folder]


def watch(job: Job, driver: Node) -> None:
    """Cancel the job when spark-submit's standard input closes.

    The `latent` command keeps that input open, so it closes when the command cancels the job or dies.
    """
    getattr(job.java.System, "in").read()
    driver.process.kill()
    while job.context._jsc:
        job.context.cancelAllJobs()
        time.sleep(0.2)


def serve(job: Job, driver: Node) -> None:
    while True:
        name, *arguments = json.loads(driver.receive()[1])
        task = driver.receive()[1]
        try:
            result = getattr(job, name)(*arguments, *([task] if task else []))
        except Exception as error:
            driver.send(FAILED, str(error).encode())
            continue
        for blob in result if isinstance(result, list) else [json.dumps(result).encode()]:
            driver.send(0, blob)
        driver.send(END)


def main(folder: Path) -> None:
    settings = json.loads((folder / "job.json").read_bytes())
    job = Job(settings)
    driver = Node([*settings["driver"], str(folder)])
    threading.Thread(target=watch, args=(job, driver), daemon=True).start()
    try:
        serve(job, driver)
    except (EOFError, BrokenPipeError):
        if driver.process.wait() != 0:
            sys.exit(driver.last_words())
    finally:
        job.spark.stop()
        for path in job.unfinished:
            if path is not job.out or not job.files.listStatus(path):
                job.files.delete(path, True)
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
