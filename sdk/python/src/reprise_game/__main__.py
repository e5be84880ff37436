"""`python -m reprise_game` is the same as `reprise-game-py`."""

from reprise_game.cli import main

main()
