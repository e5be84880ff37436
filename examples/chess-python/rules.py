"""Chess on python-chess. A command is a move in UCI notation, such as "e7e8q", or "resign"."""

import random

import chess
from reprise_game import Game, Json, refuse


class Chess(Game):
    name = "chess-python"
    version = 1
    players = (2, 2)

    def start(self, setup: Json, players: int) -> None:
        self.board = chess.Board()
        self.commands = ""

    def actors(self) -> list[int]:
        return [0 if self.board.turn == chess.WHITE else 1]

    def legal(self, by: int) -> list[str]:
        return [*(move.uci() for move in self.board.legal_moves), "resign"]

    def apply(self, command: Json, by: int) -> None:
        if command != "resign":
            # Not `push_uci`, which also takes the null move, and "e1h1" for castling.
            move = next((move for move in self.board.legal_moves if move.uci() == command), None)
            self.board.push(move or refuse("illegal_move", "that is not a legal move"))
        self.commands += f" {command}"

    def outcome(self) -> Json:
        endings = {
            "resignation": self.commands.endswith("resign"),
            "checkmate": self.board.is_checkmate(),
            "stalemate": self.board.is_stalemate(),
            "insufficient_material": self.board.is_insufficient_material(),
            "fifty_moves": self.board.halfmove_clock >= 100,
            "repetition": self.board.is_repetition(3),
        }
        reason = next((reason for reason, holds in endings.items() if holds), None)
        winner = 1 - self.actors()[0] if reason in ("resignation", "checkmate") else None
        return reason and {"winner": winner, "reason": reason, "fen": self.board.fen()}

    def scores(self, outcome: Json) -> list[int]:
        return {0: [2, 0], 1: [0, 2], None: [1, 1]}[outcome["winner"]]

    def inspect(self) -> Json:
        return {"fen": self.board.fen(), "commands": self.commands.strip()}

    def view(self, player: int) -> Json:
        return self.inspect()

    def bot(self, by: int) -> str:
        board = self.board
        if board.fullmove_number > 8 and random.random() < 0.1:
            return "resign"
        moves = list(board.legal_moves)
        rare = [m for m in moves if m.promotion or board.is_castling(m) or board.is_en_passant(m)]
        return random.choice(rare or moves).uci()
