// The same game without its playerView, to show that the search for leaks can find one.
import { fromBoardgame } from "reprise-game/boardgame.io";
import { game, options } from "../rules.js";

export default fromBoardgame(
  { ...game, playerView: undefined },
  { ...options, name: "open-cards" },
);
