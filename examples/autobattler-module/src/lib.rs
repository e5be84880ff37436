//! Version 1 of the built-in autobattler as a module. Built-in games' names are reserved, so it takes another.

use reprise_autobattler::{Autobattler, DRAWING, EFFECT_KINDS};
use reprise_game::Module;

reprise_game::export!(
    Module::new(Autobattler::v1()?)
        .with_name("autobattler-module")
        .with_effect_kinds(EFFECT_KINDS)
        .with_drawing(DRAWING)
);
