//! Runs a game's constructor in an interpreter, and has Wizer store the memory that it leaves.

use anyhow::{Context, Result, anyhow, bail, ensure};
use wasmi::{Caller, Engine, Error, Extern, ExternType, Instance, Linker, Module, Store, Val};
use wasmtime_wizer::{InstanceState, SnapshotVal, ValType, Wizer};

/// The function that `reprise_game::export!` defines.
const CONSTRUCTOR: &str = "reprise-construct";
/// How the names of the host's interface begin, before the version.
const HOST: &str = "reprise:game/host@";

/// The same core module, which starts with the game already constructed.
pub(crate) fn after_construction(compiled: &[u8]) -> Result<Vec<u8>> {
    let mut wizer = Wizer::new();
    wizer.init_func(CONSTRUCTOR);
    let (context, instrumented) =
        wizer.instrument(compiled).map_err(|error| anyhow!("{error:#}"))?;
    let mut constructed = construct(&instrumented)?;
    pollster::block_on(wizer.snapshot(&context, &mut constructed))
        .map_err(|error| anyhow!("{error:#}"))
}

fn construct(wasm: &[u8]) -> Result<Constructed> {
    let engine = Engine::default();
    let module = Module::new(&engine, wasm).context("cannot load the game")?;
    ensure!(
        module.get_export(CONSTRUCTOR).is_some(),
        "the file exports no game: call `reprise_game::export!` in the crate's src/lib.rs"
    );
    let mut store = Store::new(&engine, ());
    let instance = linker(&engine, &module)?.instantiate_and_start(&mut store, &module)?;
    let constructor = instance.get_typed_func::<(), ()>(&store, CONSTRUCTOR)?;
    constructor.call(&mut store, ()).context("cannot construct the game")?;
    Ok(Constructed { store, instance })
}

/// There is no run yet, so the only function of the host that works is `fail`.
fn linker(engine: &Engine, module: &Module) -> Result<Linker<()>> {
    let mut linker = Linker::new(engine);
    linker.allow_shadowing(true);
    for import in module.imports() {
        let (interface, name) = (import.module(), import.name());
        match import.ty() {
            ExternType::Func(_) if interface.starts_with(HOST) && name == "fail" => {
                linker.func_wrap(interface, name, fail)?
            }
            ExternType::Func(signature) if interface.starts_with(HOST) => {
                let message = format!("it calls the host's `{name}` outside a run");
                let refuse = move |_: Caller<'_, ()>, _: &[Val], _: &mut [Val]| {
                    Err(Error::new(message.clone()))
                };
                linker.func_new(interface, name, signature.clone(), refuse)?
            }
            _ => bail!(
                "the game imports `{name}` from `{interface}`, which Reprise does not provide. \
                 Build it for wasm32-unknown-unknown, without crates that call JavaScript"
            ),
        };
    }
    Ok(linker)
}

fn fail(caller: Caller<'_, ()>, address: u32, length: u32) -> Result<(), Error> {
    let memory = caller.get_export("memory").and_then(Extern::into_memory);
    let message =
        memory.and_then(|it| it.data(&caller).get(address as usize..)?.get(..length as usize));
    Err(Error::new(String::from_utf8_lossy(message.unwrap_or(b"no message"))))
}

struct Constructed {
    store: Store<()>,
    instance: Instance,
}

/// Wizer asks only for what it has itself exported, and has refused globals that hold references.
impl InstanceState for Constructed {
    async fn global_get(&mut self, name: &str, _: ValType) -> SnapshotVal {
        let global = self.instance.get_global(&self.store, name).expect("Wizer exports it");
        match global.get(&self.store) {
            Val::I32(value) => SnapshotVal::I32(value),
            Val::I64(value) => SnapshotVal::I64(value),
            Val::F32(value) => SnapshotVal::F32(value.to_bits()),
            Val::F64(value) => SnapshotVal::F64(value.to_bits()),
            Val::V128(value) => SnapshotVal::V128(value.as_u128()),
            other => unreachable!("Wizer has let through the global {other:?}"),
        }
    }

    async fn memory_contents(&mut self, name: &str, contents: impl FnOnce(&[u8]) + Send) {
        let memory = self.instance.get_memory(&self.store, name).expect("Wizer exports it");
        contents(memory.data(&self.store));
    }
}
