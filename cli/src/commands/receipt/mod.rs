//! `reprise receipt`

mod check;
mod issue;
mod keys;
mod receipt_set;
mod trust;

pub(super) use receipt_set::ReceiptSet;
use reprise_verifier::receipt;

use crate::context::Context;
use crate::error::{Error, Result, exit_code};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Play stored runs again, and sign their results
    Issue(issue::Args),
    /// Check a receipt's signature, and compare its claims with the journal's run or a given log
    Check(check::Args),
    /// Print every trusted public key as a JWKS, making the first key if there is none
    Keys,
    /// Sign with a new key from now on. Older receipts stay valid
    Rotate,
    /// Stop trusting a key, such as one that has leaked. Its receipts become invalid
    Revoke {
        /// The key's `kid`, as `receipt keys` prints it
        // A `kid` is base64url, so it may begin with a hyphen.
        #[arg(allow_hyphen_values = true)]
        kid: String,
    },
}

pub(crate) fn run(args: Args, context: &Context) -> Result<u8> {
    match args.command {
        Command::Issue(args) => issue::run(args, context),
        Command::Check(args) => check::run(args, context),
        Command::Keys => keys::print(context.journal_to_write()?, false, context.json),
        Command::Rotate => keys::print(context.journal()?, true, context.json),
        Command::Revoke { kid } => keys::revoke(context.journal()?, kid.trim(), context.json),
    }
}

/// A refusal that ends the command.
fn refused(place: impl std::fmt::Display, error: &receipt::Error) -> Error {
    Error::new(exit_code(error.severity()), format_args!("{place}: {error} [{}]", error.code()))
}
