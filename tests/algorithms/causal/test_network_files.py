from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.causal import query
from algorithms.errors import InputError, LimitError
from algorithms.io import networks
from algorithms.io.networks import NETWORK_FORMATS, read_network, write_network
from algorithms.io.networks.xdsl import first_parent_fastest
from tests.algorithms.causal.made_up import random_network

LABELS = st.one_of(
    st.text(st.characters(exclude_categories=("Cs", "Cc", "Cn")), min_size=1, max_size=8),
    st.sampled_from(["< 5", "≥ 5", "a b", "a_b", "table", "路面", "50%25", 'say "x"', "a;b|c", "/* x", "1", " a"]),
).filter(str.strip)


def opened(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return read_network(tmp_path / name)


@pytest.mark.parametrize("ending", NETWORK_FORMATS)
@given(seed=st.integers(0, 999), names=st.lists(LABELS, min_size=4, max_size=4, unique=True), data=st.data())
def test_a_network_comes_back_whole(tmp_path_factory, ending, seed, names, data):
    network, _ = random_network(seed, 4)
    states = tuple(tuple(data.draw(st.lists(LABELS, min_size=n, max_size=n, unique=True))) for n in network.sizes)
    positions = {name: (200.0 * at - 300, 37.0 * at**2) for at, name in enumerate(names)}
    network = replace(network, names=tuple(names), states=states, positions=positions)
    path = tmp_path_factory.getbasetemp() / f"round{ending}"
    write_network(network, path)
    back = read_network(path)
    assert sorted(back.names) == sorted(names)
    for node, name in enumerate(names):
        again = back.numbers[name]
        assert back.states[again] == states[node]
        assert [back.names[at] for at in back.parents[again]] == [names[at] for at in network.parents[node]]
        assert back.tables[again] == pytest.approx(network.tables[node], abs=1e-15)
        offset = np.subtract(back.positions[name], back.positions[names[0]])
        assert offset == pytest.approx(np.subtract(positions[name], positions[names[0]]))


@pytest.mark.parametrize("ending", [".bif", ".net", ".xdsl", ".bifxml"])
def test_pyagrum_opens_what_is_written(tmp_path, ending):
    gum = pytest.importorskip("pyagrum")
    network, _ = random_network(3, 5)
    names = ("v0 wet road", "v1 路面", 'v2 "x"; y', "v3 50 %", "v4 a/b")
    states = tuple(("< 2", "≥ 2", "1")[:size] for size in network.sizes)
    network = replace(network, names=names, states=states, positions={it: (at, 9 * at) for at, it in enumerate(names)})
    write_network(network, tmp_path / f"ours{ending}")
    theirs = gum.loadBN(str(tmp_path / f"ours{ending}"))
    spelled = dict(zip(names, sorted(theirs.names()), strict=True))
    engine = gum.LazyPropagation(theirs)
    engine.setEvidence({spelled[names[2]]: 1})
    for name, chances in query(
        first_parent_fastest(network) if ending == ".xdsl" else network, {names[2]: "≥ 2"}
    ).items():
        assert list(chances.values()) == pytest.approx(engine.posterior(spelled[name]).tolist(), abs=1e-6)


def test_every_reference_file_opens_or_names_its_reason(reference):
    reasons = {
        "Bunces_Farm": "'Irrigate' .decision",
        "Umbrella": "'Hapiness' .utility",
        "Continuous_Test": "equation",
        "agrum_test1": "add up to 2",
    }
    files = [path for path in (reference / "causal").rglob("*") if networks.is_network_file(path)]
    assert len(files) > 40
    for path in files:
        if reason := reasons.get(path.stem):
            with pytest.raises(InputError, match=reason):
                read_network(path)
        else:
            assert all(np.allclose(table.sum(axis=-1), 1) for table in read_network(path).tables)


def test_noisy_or_expands_to_genies_own_table(reference):
    folder = reference / "causal" / "formats"
    gate, expanded = (read_network(folder / f"{name}.xdsl") for name in ("CancerOR2", "CancerOR2_CPT"))
    assert gate.tables[-1] == pytest.approx(expanded.tables[-1], abs=1e-12)


def test_genies_asia_is_bnlearns_asia(reference):
    genie, bnlearn = (
        query(read_network(reference / "causal" / file)) for file in ("formats/Asia.xdsl", "networks/asia.bif")
    )
    assert sorted(it["yes"] for it in genie.values()) == pytest.approx(sorted(it["yes"] for it in bnlearn.values()))


def test_an_xdsl_file_from_pyagrum_is_read_as_pyagrum_meant_it(tmp_path):
    gum = pytest.importorskip("pyagrum")
    theirs = gum.fastBN("a->c<-b[3];d[4]->c")
    gum.saveBN(theirs, str(tmp_path / "theirs.xdsl"))
    found = query(read_network(tmp_path / "theirs.xdsl"))["c"]
    assert list(found.values()) == pytest.approx(gum.LazyPropagation(theirs).posterior("c").tolist(), abs=1e-5)


XDSL = """<smile><nodes>
<cpt id="a"><state id="off"/><state id="on"/><probabilities>.5 .5</probabilities></cpt>
<cpt id="b"><state id="on"/><state id="off"/><probabilities>.5 .5</probabilities></cpt>{}</nodes></smile>"""


def test_noisy_max_takes_the_gravest_state_and_follows_the_strengths(tmp_path):
    gate = """<noisymax id="c"><state id="grave"/><state id="mild"/><state id="none"/><parents>a b</parents>
    <strengths>1 0 0 1</strengths><parameters>.2 .3 .5  0 0 1  .1 .5 .4  0 0 1  0 0 1</parameters></noisymax>"""
    table = opened(tmp_path, "gate.xdsl", XDSL.format(gate)).tables[2]
    assert table[1, 0] == pytest.approx([1 - 0.8 * 0.9, 0.8 * 0.9 - 0.5 * 0.4, 0.5 * 0.4])
    assert table[0].ravel() == pytest.approx([0.1, 0.5, 0.4, 0, 0, 1])


def test_a_deterministic_node_names_its_states(tmp_path):
    gate = """<deterministic id="c"><state id="T"/><state id="F"/><parents>a b</parents>
    <resultingstates>T F F F</resultingstates></deterministic>"""
    assert opened(tmp_path, "gate.xdsl", XDSL.format(gate)).tables[2][..., 0].tolist() == [[1, 0], [0, 0]]


BIF = """variable 雨 { type discrete [2] { 有, 无 }; } // rain
variable 路面 { type discrete [2] { > 0.5 m, [0_5] }; }
probability ( 雨 ) { table 0.2, 0.8; }
probability ( 路面 | 雨 ) { %s }"""


@pytest.mark.parametrize("rows", ["(无) .1, .9; (有) .7, .3;", "table .7 .1 .3 .9;", "(有) .7, .3; default .1, .9;"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_bif_spellings_agree(tmp_path, rows, encoding):
    network = opened(tmp_path, "road.BIF", (BIF % rows).replace("\n", "\r\n"), encoding)
    assert network.states == (("有", "无"), ("> 0.5 m", "[0_5]"))
    assert network.tables[1].ravel() == pytest.approx([0.7, 0.3, 0.1, 0.9])


HUGIN = 'node a { states = ("x" "y"); } %s'
LAUGHS = '<!DOCTYPE b [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><BIF><NETWORK><NAME>&b;</NAME></NETWORK></BIF>'


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.bif", "", "no nodes|not text"),
        ("a.bif", BIF % "(有) .7, .3;", "lacks 1 of its 2 rows"),
        ("a.bif", BIF % "(大) .7, .3;", "line 4 does not name"),
        ("a.bif", BIF % "table .7 x .3 .9;", "'x', which is not a number"),
        ("a.bif", BIF % "table .7 nan .3 .9;", "undefined number"),
        ("a.bif", (BIF % "table 1 1 1 1;")[:-1], "ends too soon"),
        ("a.bif", "variable x { type continuous; }", "'x' .continuous"),
        ("a.net", HUGIN % "potential (a | a) { data = (1 1 1 1); }", "cycle: a → a"),
        ("a.net", HUGIN % "potential (a | b) { data = (1 1); }", "'b', which is not declared"),
        ("a.net", HUGIN % "decision d { } utility u { }", "'d' .decision. and 'u' .utility"),
        ("a.net", HUGIN % "potential (a) { model_data = (Binomial(1, 0.5)); }", "'a' .equation"),
        ("a.net", HUGIN % "potential (a) { data = (1 2 3); }", "needs 2 probabilities but has 3"),
        ("a.xmlbif", LAUGHS, "entities"),
        ("a.xdsl", '<!DOCTYPE s [<!ENTITY e SYSTEM "other.txt">]><smile>&e;</smile>', "entities"),
        ("a.xdsl", "<smile><nodes>", "not well-formed"),
        ("a.xdsl", XDSL.format('<utility id="cost"/>'), "'cost' .utility"),
    ],
)
def test_a_faulty_file_is_refused_with_its_reason(tmp_path, name, text, reason):
    with pytest.raises(InputError, match=reason):
        opened(tmp_path, name, text)


def test_a_small_file_that_would_expand_hugely_is_refused(tmp_path):
    states = ", ".join(f"s{at}" for at in range(10))
    names = [f"v{at}" for at in range(15)]
    text = "".join(f"variable {name} {{ type discrete [10] {{ {states} }}; }}" for name in names)
    with pytest.raises(LimitError, match="1,000,000,000,000,000 probabilities"):
        opened(tmp_path, "wide.bif", f"{text} probability ( v0 | {', '.join(names[1:])} ) {{ default 1; }}")


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(networks, "LARGEST_FILE_BYTES", 10)
    with pytest.raises(LimitError, match="may have"):
        opened(tmp_path, "big.bif", BIF)


def test_a_table_in_per_cent_is_read(tmp_path):
    network = opened(tmp_path, "counts.net", HUGIN % "potential (a) { data = (10 90); % per cent\n }")
    assert network.tables[0] == pytest.approx([0.1, 0.9])
