// Chess on chess.js. A command is a move in UCI notation, such as "e7e8q", or "resign".
import { Chess } from "chess.js";

const turn = (state) => (state.board.turn() === "w" ? 0 : 1);
const inspect = ({ fens, commands }) => ({ fen: fens.at(-1), commands: commands.join(" ") });

function tryMove(board, command) {
  const [, from, to, promotion] = /^([a-h][1-8])([a-h][1-8])([qrbn])?$/.exec(command) ?? [];
  try {
    return from ? board.move({ from, to, promotion }) : null;
  } catch (error) {
    if (error.message.startsWith("Invalid move")) return null;
    throw error; // Any other error is a bug, and must not blame the player.
  }
}

function ending({ board, fens, commands }) {
  if (commands.at(-1) === "resign") return "resignation";
  if (board.isCheckmate()) return "checkmate";
  if (board.isStalemate()) return "stalemate";
  if (board.isInsufficientMaterial()) return "insufficient_material";
  if (board.isDrawByFiftyMoves()) return "fifty_moves";
  // `isThreefoldRepetition` tells positions apart by an illegal en passant capture. FENs do not.
  const position = fens.at(-1).split(" ", 4).join(" ");
  return fens.filter((fen) => fen.startsWith(position)).length >= 3 ? "repetition" : null;
}

export default {
  name: "chess-js",
  version: 1,
  players: [2, 2],
  start: () => ({ board: new Chess(), fens: [new Chess().fen()], commands: [] }),
  actors: (state) => [turn(state)],
  legal: ({ board }) => [...board.moves({ verbose: true }).map((move) => move.lan), "resign"],
  apply(state, command, { refuse }) {
    if (command !== "resign") {
      const move = typeof command === "string" ? tryMove(state.board, command) : null;
      // chess.js ignores the "q" of "e2e4q".
      if (!move || move.lan !== command) refuse("illegal_move", "that is not a legal move");
      state.fens.push(move.after);
    }
    state.commands.push(command);
  },
  outcome(state) {
    const reason = ending(state);
    const winner = reason === "resignation" || reason === "checkmate" ? 1 - turn(state) : null;
    return reason && { winner, reason, fen: state.fens.at(-1) };
  },
  scores: ({ winner }) => (winner === null ? [1, 1] : [2 - 2 * winner, 2 * winner]),
  inspect,
  view: inspect,
  bot({ board }) {
    if (board.moveNumber() > 8 && Math.random() < 0.1) return "resign";
    const moves = board.moves({ verbose: true });
    const rare = moves.filter((move) => /[ekqp]/.test(move.flags) || move.san.endsWith("#"));
    const choices = rare.length > 0 ? rare : moves;
    return choices[Math.floor(Math.random() * choices.length)].lan;
  },
};
