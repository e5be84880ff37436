//! The Rust side of `wit/game.wit`.

wasmtime::component::bindgen!({ world: "game", path: "wit" });

pub(crate) use self::exports::reprise::game::rules;

/// The interface that a module imports.
pub(crate) const HOST: &str = "reprise:game/host@1.0.0";
/// The interface that a module exports.
pub(crate) const RULES: &str = "reprise:game/rules@1.0.0";
