//! `reprise completions`: a script that teaches a shell the commands and options.

use std::collections::BTreeSet;

use clap::builder::PossibleValuesParser;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use reprise_core::Registry;
use reprise_verifier::Assurance;

use crate::error::Result;
use crate::output::Out;
use crate::{Cli, help};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to write the script for
    shell: Shell,
}

/// Lets a shell offer the words that a command's arguments take.
fn with_words(command: Command, registry: &Registry) -> Command {
    use Assurance::{Refereed, Replayed, Ticketed};
    let rulesets: BTreeSet<_> = registry.iter().map(|it| it.identity().name.clone()).collect();
    command.mut_args(|argument| match argument.get_id().as_str() {
        "ruleset" => argument.value_parser(PossibleValuesParser::new(rulesets.clone())),
        "require" => argument.value_parser(PossibleValuesParser::new(
            [Replayed, Ticketed, Refereed].map(|it| it.to_string()),
        )),
        _ => argument,
    })
}

pub(crate) fn run(args: Args, registry: &Registry) -> Result<u8> {
    // The generators offer hidden commands too, so those are left out.
    let whole = Cli::command();
    let mut shown = Command::new("reprise")
        .version(env!("CARGO_PKG_VERSION"))
        .args(whole.get_arguments())
        .subcommands(whole.get_subcommands().filter(|command| !command.is_hide_set()))
        .mut_subcommands(|command| with_words(command, registry));
    // They also panic at a failed write, which memory never gives.
    let mut script = Vec::new();
    let program = help::program();
    clap_complete::generate(args.shell, &mut shown, &program, &mut script);
    let mut script = String::from_utf8_lossy(&script).into_owned();
    if args.shell == Shell::Bash {
        // Its generator spells a hyphen of the program's name in two ways, which must match.
        script = script.replace(&program.replace('-', "__subcmd__"), &program.replace('-', "__"));
    }
    let mut out = Out::new();
    out.bytes(script.as_bytes())?;
    out.flush()?;
    Ok(0)
}
