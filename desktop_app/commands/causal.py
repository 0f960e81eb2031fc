"""`footwall causal`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from algorithms.causal.data.register import register_of
from algorithms.causal.data.timing import propose_by_name
from algorithms.causal.study import (
    AFTER_EVENT,
    Advice,
    Case,
    DefaultCut,
    Learning,
    Missing,
    Prediction,
    Reading,
    Score,
    Search,
    Study,
    WeightKind,
)
from algorithms.causal.variable_edits import confirm_order, mark_changeable, set_variables
from algorithms.errors import InputError
from algorithms.io.networks import is_network_file
from algorithms.messages import tr
from algorithms.sources import Source
from algorithms.tables import Table, TableSource
from desktop_app.commands.analysis import analysis_command, assignment, flag
from desktop_app.commands.risk_flags import with_risk_flags
from desktop_app.commands.table_flags import TableReader, with_table_flags


def _repeated(name: str, metavar: str, explanation: str) -> Any:
    return typer.Option(None, name, metavar=metavar, help=explanation)


@analysis_command
@with_risk_flags
@with_table_flags
def causal(
    read_table: TableReader,
    table: Annotated[Path | None, typer.Argument(metavar="[TABLE]", help=tr("The records."))] = None,
    network: Path | None = flag(Study, "network", metavar="FILE"),
    outcome: str | None = flag(Study, "outcome", metavar="COL"),
    event: list[str] | None = _repeated("--event", "STATE", tr("A state of the outcome that counts as the event.")),
    exclude: list[str] | None = _repeated("--exclude", "COL", tr("Leave a column out.")),
    include: list[str] | None = _repeated("--include", "COL", tr("Use a column that starts switched off.")),
    tier: list[str] | None = _repeated("--tier", "COL,COL", tr("The columns of one tier in time, earliest first.")),
    after: list[str] | None = _repeated("--after", "COL,COL", tr("Columns that come after the event.")),
    confirm: bool = typer.Option(False, "--confirm-order", help=tr("Accept every place in time that is proposed.")),
    changeable: list[str] | None = _repeated("--changeable", "COL,COL", tr("Columns that may be given as advice.")),
    unchangeable: list[str] | None = _repeated("--unchangeable", "COL,COL", tr("Columns that cannot be changed.")),
    uptake: float = flag(Advice, "uptake"),
    weight: str | None = flag(Study, "weight", metavar="COL"),
    weight_kind: WeightKind = flag(Study, "weight_kind"),
    default_cut: DefaultCut = flag(Study, "cut", "--default-cut"),
    predict: Path | None = flag(Prediction, "table", "--predict", metavar="TABLE"),
    compare: bool = flag(Prediction, "boosting", "--compare"),
    folds: int = flag(Prediction, "folds"),
    cut: list[str] | None = _repeated(
        "--cut", "COL=HOW", tr("mean, categories, quantiles:N, or cuts such as 25,45,65.")
    ),
    rename: list[str] | None = _repeated("--rename", "COL:OLD=NEW", tr("Name a state. Equal names merge.")),
    require: list[str] | None = _repeated("--require", "FROM,TO", tr("An arc that the graph must hold.")),
    forbid: list[str] | None = _repeated("--forbid", "FROM,TO", tr("An arc that the graph must not hold.")),
    case: int | None = flag(Case, "row", "--case", metavar="ROW"),
    typed: list[str] | None = _repeated("--set", "VAR=STATE", tr("A state of a typed case.")),
    theta: float = flag(Study, "theta"),
    reading: Reading = flag(Study, "reading"),
    search: Search = flag(Learning, "search"),
    score: Score = flag(Learning, "score"),
    most_parents: int = flag(Learning, "most_parents", "--max-parents"),
    missing: Missing = flag(Study, "missing"),
    arc_resamples: int = flag(Study, "arc_resamples", "--bootstrap", metavar="N"),
    seed: int = flag(Study, "seed"),
) -> Study:
    if table and not network and is_network_file(table):
        table, network = None, table
    if not table and not network:
        raise InputError("Give a table of records, or a network file with --network.")
    study = Study(
        table=read_table(table) if table else None,
        network=Source.of(network) if network else None,
        outcome=outcome,
        event=event or (),
        case=Case(row=case, states=[assignment(text, "--set") for text in typed or ()]),
        theta=theta,
        reading=reading,
        learning=Learning(search=search, score=score, most_parents=most_parents),
        missing=missing,
        cut=default_cut,
        weight=weight,
        weight_kind=weight_kind,
        advice=Advice(uptake=uptake),
        prediction=Prediction(folds=folds, boosting=compare, table=TableSource.of(predict) if predict else None),
        arc_resamples=arc_resamples,
        seed=seed,
    )
    if (require or forbid or tier) and network:
        raise InputError("--tier, --require and --forbid guide the search, and --network takes its place. Drop one.")
    if study.is_experts and (predict or compare or weight or confirm or changeable or unchangeable):
        raise InputError(
            "--predict, --compare, --weight, --confirm-order, --changeable and --unchangeable need a network that is "
            "counted from a table."
        )
    if predict and not outcome:
        raise InputError("--predict needs --outcome.")
    if study.table is None:
        if exclude or include or after or cut or rename:
            raise InputError("--exclude, --include, --after, --cut and --rename need a table.")
        return study
    read = register_of(study).table
    study = study.edit(outcome=outcome and (read.find(outcome) or outcome))
    if study.outcome in (excluded := _columns(read, exclude)):
        raise InputError("'{outcome}' is the outcome, so it cannot be excluded.", outcome=outcome)
    study = _with_tiers(study, [_columns(read, [text]) for text in tier or ()], _columns(read, after))
    chosen = set_variables(set_variables(study, _columns(read, include), used=True), excluded, used=False)
    chosen = _with_states(chosen, read, cut or (), rename or ())
    arcs = {"required": _arcs(read, require, "--require"), "forbidden": _arcs(read, forbid, "--forbid")}
    study = study.edit(variables=chosen.variables, learning=study.learning.edit(**arcs))
    study = mark_changeable(
        mark_changeable(study, _columns(read, changeable), True), _columns(read, unchangeable), False
    )
    return confirm_order(study) if confirm else study


def _columns(table: Table, texts: Iterable[str] | None) -> list[str]:
    """Commas part the names, unless a column's own name holds them."""
    names = []
    for text in texts or ():
        pieces = text.split(",")
        while pieces:
            length = next((n for n in range(len(pieces), 1, -1) if table.find(",".join(pieces[:n]))), 1)
            name, pieces = ",".join(pieces[:length]), pieces[length:]
            names += [table.column(name)] if name.strip() else []
    return names


def _arcs(table: Table, texts: Iterable[str] | None, flag_name: str) -> list[list[str]]:
    arcs = [_columns(table, [text.replace("->", ",")]) for text in texts or ()]
    if any(len(arc) != 2 for arc in arcs):
        raise InputError("{flag_name} needs two columns, as FROM,TO.", flag_name=flag_name)
    return arcs


def _with_tiers(study: Study, tiers: list[list[str]], after: list[str]) -> Study:
    """Tiers that follow the outcome's own come after the event."""
    placed = [name for names in (*tiers, after) for name in names]
    if twice := next((name for name in placed if placed.count(name) > 1), None):
        raise InputError("'{twice}' stands in two tiers. Keep one.", twice=twice)
    last = next((at for at, names in enumerate(tiers) if study.outcome in names), len(tiers))
    for at, names in enumerate(tiers):
        study = set_variables(study, names, tier=at if at <= last else AFTER_EVENT)
        # These tiers give only an order, so standing first does not make a guard a fixed trait.
        study = mark_changeable(study, filter(_sounds_changeable, names), True) if at <= last else study
    return set_variables(study, after, tier=AFTER_EVENT)


def _sounds_changeable(name: str) -> bool:
    proposal = propose_by_name(name)
    return proposal.tier is not None and not proposal.beyond_control


def _with_states(study: Study, table: Table, cuts: Iterable[str], renames: Iterable[str]) -> Study:
    for name, how in (assignment(text, "--cut") for text in cuts):
        table.numbers(name)
        kind, _, parts = how.partition(":")
        if kind in ("mean", "categories", "quantiles"):
            study = set_variables(study, [table.column(name)], cut=kind, **({"parts": parts} if parts else {}))
        else:
            study = set_variables(study, [table.column(name)], cut="manual", cuts=how.split(","))
    for target, new in (assignment(text, "--rename") for text in renames):
        name, colon, old = target.partition(":")
        if not colon:
            raise InputError("--rename needs COL:OLD=NEW, not '{target}={new}'.", target=target, new=new)
        name = table.column(name)
        study = set_variables(study, [name], renamed=(*study.variable(name).renamed, (old.strip(), new)))
    return study
