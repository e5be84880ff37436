//! Turns the WebAssembly that cargo builds from a game into a module that Reprise can load.

mod snapshot;

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use wit_component::ComponentEncoder;

/// Turns the WebAssembly that cargo builds from a game into a module that Reprise can load.
///
/// It constructs the game once and stores it in the module's memory, so that no run pays for that.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// What `cargo build --release --target wasm32-unknown-unknown` has written
    input: PathBuf,
    /// Where to write the module
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

/// The magic and version with which a core WebAssembly module begins. A component has another version.
const CORE_PREAMBLE: &[u8] = b"\0asm\x01\0\0\0";

fn build(Arguments { input, out }: &Arguments) -> Result<()> {
    let compiled = fs::read(input).with_context(|| format!("cannot read {}", input.display()))?;
    ensure!(
        compiled.starts_with(CORE_PREAMBLE),
        "{} is not what cargo builds for the target wasm32-unknown-unknown",
        input.display()
    );
    let constructed = snapshot::after_construction(&compiled)?;
    let component = ComponentEncoder::default()
        .validate(true)
        .module(&constructed)
        .and_then(|mut encoder| encoder.encode())
        .context("cannot make a component of the game")?;
    fs::write(out, component).with_context(|| format!("cannot write {}", out.display()))
}

fn main() -> ExitCode {
    match build(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
