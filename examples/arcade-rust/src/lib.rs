//! A real-time game as a module, with its picture.

mod comets;

use reprise_game::{Module, drawing_files};

reprise_game::export!(
    Module::real_time(comets::Comets)
        .with_effect_kinds(["caught", "hit", "tick"])
        .with_drawing(drawing_files!["index.js"])
);
