"""chess.js and python-chess, as two modules, must judge the same games alike.

Build both into their `dist` folders first. REPRISE is the path of the `reprise` binary.
"""

import json
import os
import random
import subprocess
from pathlib import Path

import chess
import pytest

from rules import Chess

EXAMPLES = Path(__file__).parents[1]
MODULES = ["chess-js", "chess-python"]

# Long games are slow to verify, so the bots soon resign. In the Python games with these seeds they
# do not, which leads to insufficient material, a stalemate, fifty moves and a checkmate.
PLAYED_OUT = {53, 86, 16, 56}

# Known games, each with the ending that the laws of chess give it.
COMPOSED = [
    ("checkmate", "f3 e5 g4 Qh4"),
    # Sam Loyd's stalemate in ten moves.
    ("stalemate", "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7 Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"),
    # After d5, White's pawn is pinned and cannot take en passant, so that position is the first.
    ("repetition", "e4 e5 f4 exf4 e5 Qe7 a3 d5 Nf3 Nc6 Ng1 Nb8 Nf3 Nc6 Ng1 Nb8"),
]


def python_bot_game(number, may_resign=True):
    random.seed(number)
    game = Chess()
    game.start({}, 2)
    while not game.outcome():
        command = game.bot(game.actors()[0])
        if may_resign or command != "resign":
            game.apply(command, game.actors()[0])
    return game.commands.split()


def from_san(moves):
    board = chess.Board()
    return [board.push_san(move).uci() for move in moves.split()]


def claim(commands):
    """The outcome by python-chess in ordinary Python, outside any module."""
    game = Chess()
    game.start({}, 2)
    for command in commands:
        game.apply(command, game.actors()[0])
    return game.outcome()


def verify(module, games, folder):
    """Verifies games, each a list of commands with a claim, as text logs without hashes."""
    path = folder / f"{module}.jsonl"
    header = {"reprise": 1, "ruleset": module, "rules_version": 1, "seed": "0" * 64, "setup": {}}
    with path.open("w") as file:
        for commands, outcome in games:
            events = [{"by": ply % 2, "command": command} for ply, command in enumerate(commands)]
            for record in [header | {"players": ["white", "black"]}, *events, {"claim": outcome}]:
                print(json.dumps(record), file=file)
    wasm = EXAMPLES / module / "dist/game.wasm"
    command = [os.environ.get("REPRISE", "reprise"), "verify", "--json", "--game", wasm, path]
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    verdicts = [json.loads(line) for line in result.stdout.splitlines()]
    assert len(verdicts) == len(games)
    return verdicts


def assert_both_verify(games, folder):
    """Returns the outcomes."""
    claimed = [(commands, claim(commands)) for commands in games]
    results = []
    for module in MODULES:
        verdicts = verify(module, claimed, folder)
        assert [verdict for verdict in verdicts if verdict["verdict"] != "verified"] == []
        results.append([(verdict["outcome"], verdict["scores"]) for verdict in verdicts])
    assert results[0] == results[1]
    return [outcome for outcome, _ in results[0]]


def special_moves(commands):
    board = chess.Board()
    for move in (chess.Move.from_uci(command) for command in commands if command != "resign"):
        if move.promotion:
            yield f"promotion to {chess.piece_name(move.promotion)}"
        if board.is_castling(move):
            yield "short castling" if board.is_kingside_castling(move) else "long castling"
        if board.is_en_passant(move):
            yield "en passant"
        board.push(move)


def test_both_verify_200_games_and_agree_on_every_final_position(tmp_path):
    played = subprocess.check_output(["node", EXAMPLES / "chess-js/play.js", "100"], text=True)
    games = [json.loads(line) for line in played.splitlines()]
    games += [python_bot_game(number, may_resign=number not in PLAYED_OUT) for number in range(100)]
    outcomes = assert_both_verify(games, tmp_path)

    assert len({outcome["fen"] for outcome in outcomes}) == 200
    reasons = {"resignation", "checkmate", "stalemate", "insufficient_material", "fifty_moves"}
    assert {outcome["reason"] for outcome in outcomes} >= reasons
    promotions = {f"promotion to {piece}" for piece in ["queen", "rook", "bishop", "knight"]}
    moves = {move for game in games for move in special_moves(game)}
    assert moves == {"short castling", "long castling", "en passant", *promotions}


def test_composed_games_end_as_the_laws_say(tmp_path):
    outcomes = assert_both_verify([from_san(moves) for _, moves in COMPOSED], tmp_path)
    assert [outcome["reason"] for outcome in outcomes] == [reason for reason, _ in COMPOSED]
    assert [outcome["winner"] for outcome in outcomes] == [1, None, None]


@pytest.mark.parametrize("module", MODULES)
def test_a_forged_move_is_caught_at_its_event(module, tmp_path):
    honest = [*from_san("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6"), "resign"]
    # A move that is illegal, Black's, in a form that one of the libraries accepts, or no move.
    forgeries = ["d1d8", "g8f6", "e1h1", "e1g1q", "0000", "O-O", "--", ["e1g1"], None]
    games = [([*honest[:6], forgery, *honest[7:]], claim(honest)) for forgery in forgeries]
    for verdict in verify(module, games, tmp_path):
        found = (verdict["verdict"], verdict["code"], verdict["at"])
        assert found == ("illegal_command", "illegal_move", 7)


@pytest.mark.parametrize("module", MODULES)
def test_each_adapter_has_at_most_60_lines(module):
    [rules] = (EXAMPLES / module).glob("rules.*")
    assert len(rules.read_text().splitlines()) <= 60
