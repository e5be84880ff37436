//! Compiles a file, checks that it is a component of the game world, and links it to the host.

use std::path::Path;

use reprise_engine::{Hash, Panic};
use wasmtime::component::{Component, Linker};
use wasmtime::{Config, Engine, OperatorCost};

use crate::bindings::{GamePre, HOST, RULES};
use crate::cache::Entry;
use crate::host::{self, Host};
use crate::limits::STACK_BYTES;

/// How a core module begins. A component has another version after the same magic.
const CORE_MODULE: &[u8] = b"\0asm\x01\0\0\0";

/// Why a file cannot be loaded as a module.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It is WebAssembly of the older kind, as compilers write it.
    #[error("it is a core WebAssembly module and not a component; build it with an SDK")]
    CoreModule,
    /// It does not compile.
    #[error("it is not a valid WebAssembly component: {0}")]
    Invalid(String),
    /// It has other exports or imports than a game.
    #[error("it is a component for another world than `reprise:game@1.0.0`: {0}")]
    OtherWorld(String),
    /// It fails as it starts, or does not describe itself properly.
    #[error("the module cannot describe itself: {}", .0.message())]
    Undescribed(Panic),
}

/// wasmtime's settings for a game: the same results on every processor, and bounded work.
pub fn engine_config() -> Config {
    let mut config = Config::new();
    config
        .consume_fuel(true)
        // An empty loop is this one instruction. At 1 fuel it would take seconds to reach the limit.
        .operator_cost(OperatorCost { Br: 3, ..OperatorCost::new() })
        .cranelift_nan_canonicalization(true)
        .relaxed_simd_deterministic(true)
        .max_wasm_stack(STACK_BYTES)
        // A runtime's own frames would tell a game's developer nothing.
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false)
        .native_unwind_info(cfg!(windows));
    config
}

pub(crate) fn link(
    file: &[u8],
    content: Hash,
    cache: Option<&Path>,
) -> Result<GamePre<Host>, LoadError> {
    if file.starts_with(CORE_MODULE) {
        return Err(LoadError::CoreModule);
    }
    let engine = Engine::new(&engine_config()).map_err(invalid)?;
    let entry = cache.and_then(|folder| Entry::new(folder, content, &engine));
    if let Some(cached) = entry.as_ref().and_then(|entry| entry.read(&engine)) {
        return link_component(&cached);
    }
    let component = compile(&engine, file)?;
    let linked = link_component(&component)?;
    if let Some(entry) = entry {
        entry.write(&component).ok();
    }
    Ok(linked)
}

/// wasmtime compiles on rayon. A caller that is a rayon thread itself would take up other jobs while it waits,
/// and one of those could wait for this very module. A thread of its own avoids that deadlock.
fn compile(engine: &Engine, file: &[u8]) -> Result<Component, LoadError> {
    let compiled =
        std::thread::scope(|scope| scope.spawn(|| Component::from_binary(engine, file)).join());
    compiled.map_err(|_| LoadError::Invalid("the compiler panicked".to_owned()))?.map_err(invalid)
}

pub(crate) fn link_component(component: &Component) -> Result<GamePre<Host>, LoadError> {
    check_world(component)?;
    let link = || {
        let mut linker = Linker::new(component.engine());
        host::add_to_linker(&mut linker)?;
        linker.allow_shadowing(true).define_unknown_imports_as_traps(component)?;
        GamePre::new(linker.instantiate_pre(component)?)
    };
    link().map_err(|error| LoadError::OtherWorld(format!("{error:#}")))
}

fn check_world(component: &Component) -> Result<(), LoadError> {
    let world = component.component_type();
    let exports: Vec<_> = world.exports(component.engine()).map(|(name, _)| name).collect();
    if !exports.contains(&RULES) {
        let exported = if exports.is_empty() { "nothing".to_owned() } else { exports.join(", ") };
        return Err(LoadError::OtherWorld(format!("it exports {exported:.300}, and not {RULES}")));
    }
    let mut imports = world.imports(component.engine()).map(|(name, _)| name);
    match imports.find(|&name| name != HOST && !name.starts_with("wasi:")) {
        Some(name) => Err(LoadError::OtherWorld(format!("it imports {name:.300}"))),
        None => Ok(()),
    }
}

fn invalid(error: wasmtime::Error) -> LoadError {
    LoadError::Invalid(format!("{error:#}"))
}
