//! A module that misbehaves fails, and never refuses or accepts.

use reprise_engine::{Panic, Ruleset, Run, catch_panic};
use reprise_sandbox::{Limits, Sandbox};

use crate::tally::TALLY;
use crate::{command, header};

fn limited(limits: Limits) -> Ruleset {
    Sandbox { limits, cache: None }.load(TALLY.file()).unwrap()
}

fn play(ruleset: &Ruleset, words: &[&str]) -> Result<(), Panic> {
    let mut run = Run::start(ruleset, &header(ruleset, 1)).unwrap();
    catch_panic(|| words.iter().for_each(|word| drop(run.apply(&command(word)))))
}

#[test]
fn each_misbehaviour_has_its_code_and_its_cause() {
    let ruleset = limited(Limits { event_fuel: 20_000_000, ..Limits::default() });
    for (word, code, cause) in [
        ("loop", "out_of_fuel", "20000000 fuel for one event"),
        ("fill", "out_of_fuel", "fuel"),
        ("waste", "out_of_fuel", "fuel"),
        ("bomb", "out_of_memory", "256 MiB of memory"),
        ("huge", "out_of_memory", "4 MiB of output"),
        ("recurse", "trap", "call stack"),
        ("throw", "trap", "no dice at tally.wat:1"),
        ("clock", "trap", "wasi:clocks/monotonic-clock@0.2.0#now"),
        ("nobody", "trap", "`actors` names nobody"),
    ] {
        let fault = play(&ruleset, &["add", word]).unwrap_err();
        assert_eq!(fault.code(), code, "{word}: {fault}");
        assert!(fault.message().contains(cause), "{word}: {fault}");
    }
    assert_eq!(play(&ruleset, &["add"; 3]), Ok(()));
}

/// An "add" makes two calls to the host, at 500 fuel each, and takes a few hundred more.
#[test]
fn a_run_has_a_limit_on_fuel_that_refused_commands_do_not_use_up() {
    let ruleset = limited(Limits { run_fuel: 3500, ..Limits::default() });
    assert_eq!(play(&ruleset, &[&["pass"; 100][..], &["add"]].concat()), Ok(()));
    let fault = play(&ruleset, &["add"; 3]).unwrap_err();
    assert!(fault.message().contains("3500 fuel for one run"), "{fault}");
}
