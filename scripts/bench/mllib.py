"""spark-submit mllib.py MATRIX.mtx K RESULT.json: times MLlib's computeSVD on a matrix that is cached in the executors."""

import json
import sys
import time
from pathlib import Path

import numpy
from pyspark.mllib.linalg import SparseVector
from pyspark.mllib.linalg.distributed import RowMatrix
from pyspark.sql import SparkSession

# ARPACK's relative residual, in place of the default 1e-10. It is Latent's promise.
TOLERANCE = 1e-3

path, k, result = sys.argv[1], int(sys.argv[2]), sys.argv[3]
context = SparkSession.builder.getOrCreate().sparkContext
table = numpy.loadtxt(path, comments="%")
(rows, columns, _), cells = table[0].astype(int), table[1:]
cells = cells[numpy.lexsort((cells[:, 1], cells[:, 0]))]
parts = numpy.split(cells, numpy.searchsorted(cells[:, 0], numpy.arange(2, rows + 1)))
vectors = [SparseVector(int(columns), part[:, 1].astype(int) - 1, part[:, 2]) for part in parts]
while context._jsc.sc().getExecutorMemoryStatus().size() < 3:
    time.sleep(0.2)

# The Python class would convert the rows again for each product, and has no tolerance.
wrapper = RowMatrix(context.parallelize(vectors, 2), int(rows), int(columns))
matrix = wrapper._java_matrix_wrapper._java_model
matrix.rows().cache().count()
start = time.perf_counter()
values = list(matrix.computeSVD(k, False, 1e-9, max(300, 3 * k), TOLERANCE, "auto").s().toArray())
seconds = time.perf_counter() - start
netlib = context._jvm.dev.ludovic.netlib
libraries = [one.getInstance().getClass().getSimpleName() for one in (netlib.blas.BLAS, netlib.arpack.ARPACK)]
Path(result).write_text(json.dumps({"seconds": seconds, "values": values, "libraries": libraries}))
