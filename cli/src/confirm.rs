//! Asks before a command does what cannot be undone.

use std::io::{self, BufRead, IsTerminal};

use crate::error::{Error, Result};
use crate::output;

#[derive(clap::Args)]
pub(crate) struct Confirm {
    /// Do not ask first. This is needed where standard input is no terminal
    #[arg(long, short)]
    yes: bool,
}

impl Confirm {
    /// Returns if the user agrees. `what` says what would happen.
    pub(crate) fn ask(&self, what: impl FnOnce() -> Result<String>) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        let what = what()?;
        if !io::stdin().is_terminal() {
            return Err(Error::usage(format_args!(
                "{what}, and cannot be undone; give --yes to go on"
            )));
        }
        output::aside(format_args!("{what}, and cannot be undone. Type `yes` to go on."));
        let mut answer = String::new();
        io::stdin().lock().read_line(&mut answer).map_err(|it| Error::io("standard input", it))?;
        match answer.trim().eq_ignore_ascii_case("yes") {
            true => Ok(()),
            false => Err(Error::usage("that was not `yes`, so nothing is changed")),
        }
    }
}
