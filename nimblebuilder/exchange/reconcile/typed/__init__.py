"""A sheet that was typed by hand: put its names as the packs have them, before anything is matched."""

from __future__ import annotations

from nimblebuilder.exchange.reconcile.reconstruction import Reconstruction
from nimblebuilder.exchange.reconcile.typed import features, gear, origins, training
from nimblebuilder.exchange.reconcile.typed.spelling import Speller


def spell_out(work: Reconstruction) -> None:
    speller, foreign = Speller(work.names), work.foreign
    origins.spell_out(foreign, speller)
    features.spell_out(foreign, speller)
    origins.find_subclasses(foreign, speller)
    training.spell_out(foreign, speller)
    gear.spell_out(foreign, speller)
    work.report.notes += foreign.remarks
    if speller.guesses:
        guesses = "; ".join(f'"{typed}" as {name}' for typed, name in speller.guesses.items())
        work.report.notes.append(f"These names are read as the packs have them: {guesses}.")
