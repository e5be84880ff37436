//! Runs a game that is a WebAssembly component for the world in `wit/game.wit`. `docs/modules.md` is the
//! manual, and `docs/wit.md` specifies what a module may rely on.
//!
//! [`Sandbox::load`] turns a file into a [`Ruleset`], which every other crate plays as it does a built-in
//! game. Whatever goes wrong inside the module unwinds as a [`Panic`](reprise_engine::Panic), and so becomes
//! an `engine_fault` and never an accusation.

mod bindings;
mod cache;
mod compile;
mod description;
mod fault;
mod game;
mod host;
mod instance;
mod limits;
mod module;
mod names;
mod pool;
mod replica;
mod run;
mod state;
mod status;

use std::path::PathBuf;
use std::sync::Arc;

use reprise_engine::{Hash, Ruleset};

pub use self::compile::{LoadError, engine_config};
use self::game::ModuleGame;
pub use self::limits::Limits;
use self::module::Module;

/// Loads modules.
#[derive(Debug, Clone, Default)]
pub struct Sandbox {
    /// What each run of a module may use.
    pub limits: Limits,
    /// The folder in which compiled modules are kept. Without one, every load compiles.
    pub cache: Option<PathBuf>,
}

impl Sandbox {
    /// Compiles a module, or takes it from the cache, and asks it to describe itself.
    ///
    /// # Errors
    ///
    /// If the file is not a component of the game world, or its description is not valid.
    pub fn load(&self, file: Vec<u8>) -> Result<Ruleset, LoadError> {
        let content = Hash::of("reprise 1 module", &file);
        let linked = compile::link(&file, content, self.cache.as_deref())?;
        let module = Arc::new(Module::new(linked, content, self.limits)?);
        let identity = module.identity();
        let effect_kinds = module.description.effect_kinds.clone();
        let tick_rate = module.description.tick_rate;
        let mut ruleset = Ruleset::erased(Arc::new(ModuleGame::new(module)));
        if let Some(tick_rate) = tick_rate {
            ruleset = ruleset.with_tick_rate(tick_rate);
        }
        Ok(ruleset.with_effect_kinds(effect_kinds).with_file(identity, file))
    }
}
