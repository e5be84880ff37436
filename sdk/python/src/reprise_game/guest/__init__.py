"""The code that runs inside a module. componentize-py generates `wit_world` from game.wit."""
