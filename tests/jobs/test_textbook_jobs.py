"""Each textbook job gives an independent answer, with nodes dying. The data is made up."""

import math
import sqlite3
from random import Random

import networkx
import pytest

from mapreduce_sim import Cluster, Inputs, Job, JobError, MapReduceError, load_job, read, run
from mapreduce_sim.jobs import ready_made

DYING = Cluster(nodes=5, reducers=3, kill=["2@map:50%", "4@reduce:50%"])
DYING_LATER = Cluster(nodes=5, reducers=3, kill=["2@round2:map:50%", "4@round3:reduce:50%"])
BOOKS = {
    "a.txt": ["The cat sat", "", "on the mat"],
    "b.txt": ["the dog", "THE END"],
    "c.txt": ["a cat and a dog and the cat"],
}


def rows(name, records, cluster=DYING, backend=None, **params):
    options = {"backend": backend} if backend else {}
    result = run(load_job(ready_made()[name], params), records, cluster, **options)
    assert result.summary.dead_nodes == [2, 4]
    return result.rows


def graph_and_lines(nodes=30, edges=55):
    random = Random(3)
    links = [(f"n{random.randrange(nodes)}", f"n{random.randrange(nodes)}") for _ in range(edges)]
    links += [links[0], ("n1", "n1"), ("n2", "page#top")]
    lines = ["# made up", "", *(f"{a}\t{b}" for a, b in links), "n3 n4  # a remark"]
    return networkx.DiGraph([*links, ("n3", "n4")]), lines


def test_inverted_index():
    words = {name: set(" ".join(lines).lower().split()) for name, lines in BOOKS.items()}
    expected = {w: [name for name in BOOKS if w in words[name]] for w in set.union(*words.values())}
    assert dict(rows("inverted_index", Inputs(BOOKS))) == expected


def test_tf_idf(backend):
    books = {name: " ".join(lines).lower().split() for name, lines in BOOKS.items()}
    expected = {
        (word, name): words.count(word)
        / len(words)
        * math.log(len(books) / sum(word in other for other in books.values()))
        for name, words in books.items()
        for word in words
    }
    assert dict(rows("tf_idf", Inputs(BOOKS), backend=backend)) == pytest.approx(expected)


def test_grep():
    assert rows("grep", Inputs(BOOKS), pattern="[cm]at") == [
        ("a.txt", "The cat sat"),
        ("a.txt", "on the mat"),
        ("c.txt", "a cat and a dog and the cat"),
    ]


def test_join(tmp_path):
    people = [("1", "Ada"), ("2", "Bolt"), ("2", "Bolt II"), ("3", "Cog")]
    sales = [("tea", "2"), ("pie", "1"), ("bun", "2"), ("jam", "9")]
    database = sqlite3.connect(":memory:")
    for name, header, table in [("people", "id,name", people), ("sales", "item,id", sales)]:
        text = "\n".join([header, *map(",".join, table)])
        (tmp_path / f"{name}.csv").write_text(text, encoding="utf-8")
        database.execute(f"create table {name} ({header})")
        database.executemany(f"insert into {name} values (?, ?)", table)
    joined = database.execute("select * from people, sales where people.id = sales.id").fetchall()
    database.close()
    found = rows("join", read(tmp_path / "sales.csv", tmp_path / "people.csv", format="csv"))
    assert sorted(found) == sorted((row[0], (row[:2], row[2:])) for row in joined)


def test_join_counts_the_rows_that_it_leaves_out():
    tables = Inputs({"a": [{"id": "1"}, {"id": "2.0"}, {"id": ""}], "b": [{"id": "1"}]})
    assert run(load_job(ready_made()["join"]), tables).counters == {"rows with no match": 2}


def test_kmeans_reads_any_usual_separator():
    lines = ["1;2", "3, 4,", ",,", '"5","6"', "7\t8  # a remark"]
    assert run(load_job(ready_made()["kmeans"], {"k": 1}), lines).rows == [((4, 5), 4)]


def test_kmeans(backend):
    random = Random(1)
    clouds = [
        [(x + random.random(), y + random.random()) for _ in range(size)]
        for x, y, size in [(0, 0, 9), (4, 20, 14), (30, 2, 5)]
    ]
    lines = [f"{x},{y}" for cloud in clouds for x, y in cloud] + ["", "# made up"]
    random.shuffle(lines)
    for (centre, size), cloud in zip(
        rows("kmeans", lines, DYING_LATER, backend), clouds, strict=True
    ):
        assert size == len(cloud)
        assert centre == pytest.approx([sum(part) / size for part in zip(*cloud, strict=True)])


def test_kmeans_ends_with_each_centre_at_the_mean_of_its_nearest_points():
    random = Random(2)
    points = [(random.random(), random.random()) for _ in range(80)]
    found = dict(rows("kmeans", [f"{x} {y}" for x, y in points], DYING_LATER, k=4))
    assert len(found) == 4
    for centre, size in found.items():
        own = [p for p in points if min(found, key=lambda c: math.dist(c, p)) == centre]
        assert size == len(own)
        assert centre == pytest.approx([sum(part) / size for part in zip(*own, strict=True)])


def test_pagerank():
    graph, lines = graph_and_lines()
    assert any(not graph.out_degree(page) for page in graph)
    # networkx.pagerank needs SciPy, and this is its version in plain Python.
    pagerank = networkx.algorithms.link_analysis.pagerank_alg._pagerank_python
    ranks = dict(rows("pagerank", lines, DYING_LATER))
    assert ranks == pytest.approx(pagerank(graph, tol=1e-13, max_iter=1000), abs=1e-8)
    assert sum(ranks.values()) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize("form", ["{},{}", "{}, {}", "{};{};", '"{}","{}"', "{}: {}", "{},\t{}"])
def test_links_may_have_any_usual_separator(form):
    job = load_job(ready_made()["shortest_paths"], {"start": "a"})
    assert run(job, [form.format(*"ab"), form.format(*"bc")]).rows == [("a", 0), ("b", 1), ("c", 2)]


def test_links_that_only_look_odd():
    job = load_job(ready_made()["pagerank"], {"check_header": False})
    ranks = run(job, ["from to", "Paris, Texas\tNew York"]).rows
    assert [page for page, rank in ranks] == ["New York", "Paris, Texas", "from", "to"]


def test_shortest_paths(backend):
    graph, lines = graph_and_lines()
    expected = networkx.single_source_shortest_path_length(graph, "n7")
    assert 5 < len(expected) < len(graph)
    assert dict(rows("shortest_paths", lines, DYING_LATER, backend, start="n7")) == expected


@pytest.mark.parametrize(
    ("name", "lines", "message"),
    [
        ("shortest_paths", ["a b"], "no node called .* params=..start"),
        ("pagerank", ["a b 3"], "two names"),
        ("pagerank", ["New York,Boston"], "put a tab"),
        ("pagerank", ["Source,Target", "a,b"], "'Source' and 'Target' looks like a header"),
        ("pagerank", ["page link", "home news"], "'page' and 'link' looks like a header"),
        ("pagerank", ["id_1 id_2", "1 2"], "'id_1' and 'id_2' looks like a header"),
        ("kmeans", ["x,y", "1,1"], "Put # before a header"),
        ("kmeans", ["1,1", "#DIV/0!,2"], "ordinary numbers"),
        ("kmeans", ["1,5;2,5"], "ordinary numbers"),
        ("kmeans", ["1,1", "1,1", "2,2"], "fewer than k different points"),
    ],
)
def test_input_that_cannot_work_is_refused(name, lines, message):
    with pytest.raises(JobError, match=message):
        run(load_job(ready_made()[name]), lines)


@pytest.mark.parametrize("name", ["pagerank", "kmeans", "tf_idf"])
def test_no_input_gives_no_rows(name):
    assert run(load_job(ready_made()[name]), []).rows == []


@pytest.mark.parametrize(
    ("line", "counts"),
    [
        ("नमस्ते दुनिया। नमस्ते", {"नमस्ते": 2, "दुनिया": 1}),
        ("caf\u00e9 cafe\u0301—ok", {"caf\u00e9": 2, "ok": 1}),
        ("مَرْحَبًا، می\u200cروم", {"مَرْحَبًا": 1, "می\u200cروم": 1}),
        ("\u2764\ufe0fyes x_y 12 \u201cyes\u201d", {"yes": 2, "x": 1, "y": 1}),
    ],
)
def test_word_count_keeps_a_word_whole_in_any_script(line, counts):
    assert dict(run(load_job(ready_made()["word_count"]), [line]).rows) == counts


def test_a_pattern_that_is_not_one():
    with pytest.raises(MapReduceError, match="not a regular expression: missing"):
        load_job(ready_made()["grep"], {"pattern": "("})


def test_the_textbook_partitioner_gives_one_row_for_each_key(backend):
    job = Job(
        lambda n: [(f"w{n % 20}", 1)], lambda k, v: (k, sum(v)), None, lambda k, n: hash(k) % n
    )
    assert dict(run(job, range(40_000), backend=backend).rows) == {f"w{n}": 2000 for n in range(20)}
