//! Verifies a file of autobattler logs on one thread, and prints how many passed.

use std::error::Error;
use std::{env, fs::File};

use reprise_core::Registry;
use reprise_verifier::{input, verify};

fn main() -> Result<(), Box<dyn Error>> {
    let file = File::open(env::args_os().nth(1).ok_or("usage: reprise-count FILE.rpl")?)?;
    let registry = Registry::builtin()?;
    let mut passed = 0;
    for entry in input::split(file, &registry) {
        passed += u64::from(verify(&entry?, &registry).report.verdict.is_storable());
    }
    println!("{passed}");
    Ok(())
}
