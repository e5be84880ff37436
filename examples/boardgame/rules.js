// Crazy Eights, as the package board-game-engine ships it for boardgame.io.
import { fromBoardgame } from "reprise-game/boardgame.io";
// These go by path, because the package's main file has no games, and brings a network client.
import eights from "./node_modules/board-game-engine/examples/eights.json";
import gameFactory from "./node_modules/board-game-engine/src/game-factory/game-factory.ts";

export const game = gameFactory(eights, "crazy-eights");

// The game's moves end its turns and stages, so players need no events.
export const options = { version: 1, players: [eights.minPlayers, eights.maxPlayers], events: [] };

export default fromBoardgame(game, options);
