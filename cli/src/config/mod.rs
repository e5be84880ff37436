//! Takes the options of `serve` from three sources: a flag, or else the environment, or else a TOML file.
//!
//! Variables and keys are derived from clap's description of the command, so a new option needs no code here. What
//! they set is appended to the command line as flags, and clap then applies its usual rules to the whole.

mod environment;
mod file;
mod setting;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use self::environment::Variables;
use self::setting::{Setting, name_of};
use crate::error::Error;

const SERVE: &str = "serve";
const CONFIG: &str = "config";
/// Options that have no key in the file. Apart from `--config`, they mean nothing to `serve`.
const NOT_SETTINGS: [&str; 5] = [CONFIG, "encoding", "help", "server", "server-ca"];

#[derive(Debug)]
pub(crate) enum ParseError {
    /// The command line is wrong, or asks for help.
    Arguments(clap::Error),
    /// A variable or the file is wrong.
    Setting(Error),
}

impl From<clap::Error> for ParseError {
    fn from(error: clap::Error) -> Self {
        Self::Arguments(error)
    }
}

/// The option `--config` of `serve`.
pub(crate) fn option() -> Arg {
    let summary = "Read options from this TOML file";
    Arg::new(CONFIG)
        .long(CONFIG)
        .value_name("FILE")
        .env("REPRISE_CONFIG")
        .value_parser(clap::value_parser!(PathBuf))
        .help(summary)
        .long_help(format!(
            "{summary}\n\n\
             An option such as --ticket-life can also be the variable REPRISE_TICKET_LIFE, or the key \
             ticket-life in this file. A flag overrides a variable, which overrides the file.\n\n\
             Secrets come from REPRISE_TOKEN and REPRISE_TOKEN_SECRET, or from the files that \
             REPRISE_TOKEN_FILE and REPRISE_TOKEN_SECRET_FILE name, or else from the journal's folder."
        ))
}

/// Parses the arguments of any command. Those of `serve` are first completed from the other sources.
pub(crate) fn parse(
    command: Command,
    mut arguments: Vec<OsString>,
    variables: Variables,
) -> Result<ArgMatches, ParseError> {
    let command = environment::without_empty_variables(command, variables);
    let Some(flags) = flags_of_serve(&command, &arguments) else {
        return Ok(command.try_get_matches_from(arguments)?);
    };
    let settings = settings(&options(&command), &flags, variables).map_err(ParseError::Setting)?;
    arguments.pop_if(|last| last == "--");
    arguments.extend(settings.iter().flat_map(|setting| setting.flags.iter().cloned()));
    // The settings include the variables of global options. Clap would check those even where a flag overrides them.
    let command = command.mut_args(|option| option.env(None));
    command.try_get_matches_from(arguments).map_err(|error| with_sources(error, &settings))
}

/// What the command line alone says, if its command is `serve`. Errors are left for later, because a flag may
/// require an option that another source gives.
fn flags_of_serve(command: &Command, arguments: &[OsString]) -> Option<ArgMatches> {
    if !arguments.iter().any(|argument| argument == SERVE) {
        return None;
    }
    let lenient = command.clone().mut_args(|option| option.env(None)).ignore_errors(true);
    let flags = lenient.try_get_matches_from(arguments).ok()?;
    (flags.subcommand_name() == Some(SERVE)).then_some(flags)
}

/// The options of `serve` that the environment and the file can set, including the global ones.
fn options(command: &Command) -> Vec<Arg> {
    let global = command.get_arguments().filter(|option| option.is_global_set());
    let own = command.find_subcommand(SERVE).into_iter().flat_map(Command::get_arguments);
    global.chain(own).filter(|option| !NOT_SETTINGS.contains(&name_of(option))).cloned().collect()
}

/// The setting of each option that has no flag.
fn settings(
    options: &[Arg],
    flags: &ArgMatches,
    variables: Variables,
) -> Result<Vec<Setting>, Error> {
    let path = flags.subcommand_matches(SERVE).and_then(|serve| serve.get_one::<PathBuf>(CONFIG));
    let mut in_file = path.map(|path| file::read(path, options)).transpose()?.unwrap_or_default();
    let mut settings = Vec::new();
    for option in options.iter().filter(|option| !has_flag(flags, option)) {
        settings.extend(environment::read(option, variables)?.or(in_file.remove(name_of(option))));
    }
    Ok(settings)
}

/// Whether the option is on the command line, before the word `serve` or after it.
fn has_flag(flags: &ArgMatches, option: &Arg) -> bool {
    let id = option.get_id();
    [flags].into_iter().chain(flags.subcommand_matches(SERVE)).any(|level| {
        level.ids().any(|given| given == id)
            && level.value_source(id.as_str()) == Some(ValueSource::CommandLine)
    })
}

/// When options do not fit together, clap names them as flags. This adds where those were really set.
fn with_sources(error: clap::Error, settings: &[Setting]) -> ParseError {
    let is_relation =
        matches!(error.kind(), ErrorKind::MissingRequiredArgument | ErrorKind::ArgumentConflict);
    if !is_relation || settings.is_empty() {
        return error.into();
    }
    let text = error.to_string();
    let cause = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
    let cause: Vec<_> = cause.map(str::trim).collect();
    let sources: Vec<_> = settings.iter().map(|setting| setting.source.as_str()).collect();
    ParseError::Setting(Error::usage(format_args!(
        "{}; besides any flags, these are set: {}",
        cause.join(" "),
        sources.join(", ")
    )))
}
