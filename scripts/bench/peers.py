"""The other side of each benchmark. Each command prints one JSON value.

    peers.py svd MATRIX.mtx K RUNS             SciPy's ARPACK and PROPACK
    peers.py index CORPUS K ALGORITHM OUT      scikit-learn, from text to a pickled model
    peers.py difference MODEL EXACT            how far such a model's singular values are from another's
    peers.py nmf MATRIX.mtx TOPICS RUNS        scikit-learn's NMF
    peers.py umap VECTORS.npy RUNS             umap-learn
    peers.py agreement VECTORS.npy CASES.json  the share of each query's exact top 10 that some lists hold
    peers.py related VECTORS.npy RUNS          the top 10 of every vector
    peers.py process COMMAND...                a command's wall time, peak memory and main thread's share
"""
import json
import os
import statistics
import subprocess
import sys
import time


def timed(job, runs):
    seconds = []
    for _ in range(int(runs)):
        start = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def svd(path, k, runs):
    from scipy.io import mmread
    from scipy.sparse.linalg import svds

    double = mmread(path, spmatrix=False).tocsr().astype("float64")
    single = double.astype("float32")
    calls = {
        "arpack": lambda: svds(single, int(k), tol=3e-2, random_state=0),
        "propack": lambda: svds(double, int(k), solver="propack", random_state=0),
    }
    results = {}
    for name, call in calls.items():
        seconds, (_, values, _) = timed(call, runs)
        results[name] = {"seconds": seconds, "values": sorted(values.tolist(), reverse=True)}
    return results


def index(path, k, algorithm, out):
    import gzip
    import pickle

    import numpy as np
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer

    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        texts = (f"{record.get('title', '')}\n{record['text']}" for record in map(json.loads, lines))
        vectorizer = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True, dtype=np.float32)
        matrix = vectorizer.fit_transform(texts)
    model = TruncatedSVD(int(k), algorithm=algorithm, random_state=0)
    vectors = model.fit_transform(matrix)
    with open(out, "wb") as file:
        pickle.dump((vectorizer, model, vectors), file)


def difference(*paths):
    import pickle
    from pathlib import Path

    rough, exact = (pickle.loads(Path(path).read_bytes())[1] for path in paths)
    error = abs(rough.singular_values_ / exact.singular_values_ - 1).max()
    return {"error": float(error), "terms": int(exact.n_features_in_)}


def first_and_later(job, runs):
    return {"first": timed(job, 1)[0], "later": timed(job, runs)[0]}


def nmf(path, topics, runs):
    from scipy.io import mmread
    from sklearn.decomposition import NMF

    matrix = mmread(path, spmatrix=False).tocsr().astype("float32")
    return first_and_later(lambda: NMF(int(topics), random_state=0).fit_transform(matrix), runs)


def umap(path, runs):
    """Without a seed, since that would keep it to one thread."""
    from umap import UMAP

    _, vectors = unit_vectors(path)
    return first_and_later(lambda: UMAP(n_neighbors=10, metric="cosine").fit_transform(vectors), runs)


def unit_vectors(path):
    import numpy as np

    vectors = np.load(path)
    return np, vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-30))


def agreement(path, cases_path):
    """A document that ties with the tenth, to float32's rounding, is as good as that one."""
    np, vectors = unit_vectors(path)
    with open(cases_path, encoding="utf-8") as file:
        cases = json.load(file)
    found = []
    for case in cases:
        query = np.array(case["vector"], dtype="float32")
        scores = vectors @ (query / np.linalg.norm(query))
        tenth = np.partition(scores, -10)[-10]
        found.append([(scores[rows] >= tenth - 1e-6).sum() / 10 for rows in case["lists"]])
    return np.mean(found, axis=0).tolist()


def related(path, runs):
    np, vectors = unit_vectors(path)

    def top():
        for start in range(0, len(vectors), 1024):
            scores = vectors[start : start + 1024] @ vectors.T
            best = np.argpartition(scores, -11, axis=1)[:, -11:]
            np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1), axis=1)

    return timed(top, runs)[0]


def process(*command):
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    errors = child.stderr.read()
    # Linux keeps the main thread's own time until the process is reaped.
    main = None
    if sys.platform == "linux":
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        with open(f"/proc/{child.pid}/task/{child.pid}/stat") as file:
            main = sum(map(int, file.read().rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(errors.decode())
    kibibytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    share = main and main / (usage.ru_utime + usage.ru_stime)
    return {"seconds": time.perf_counter() - start, "mebibytes": kibibytes / 1024, "mainShare": share}


commands = {job.__name__: job for job in (svd, index, difference, nmf, umap, agreement, related, process)}
print(json.dumps(commands[sys.argv[1]](*sys.argv[2:])))
