//! Reading receipts, and checking them against a file of keys or against the journal.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use reprise_journal::{ERASED_NAME, RemovalCause};
use reprise_service::access::{Cause, Error as AccessError, JournalAccess, key_set};
use reprise_verifier::receipt::{self, Claims, KeySet, MAX_BYTES, Receipt};
use reprise_verifier::{Severity, Verdict, input};

use super::refused;
use crate::context::Context;
use crate::error::{Error, FAULT, Result, UNREADABLE};

pub(super) type Checked = std::result::Result<Receipt, receipt::Error>;

/// Checks every receipt that `source` gives, of which there is at least one. With `keys`, no journal
/// is opened. `logs` are the command's other inputs.
pub(super) fn check_all(
    context: &Context,
    source: &Path,
    keys: Option<&Path>,
    logs: &[PathBuf],
) -> Result<Vec<Checked>> {
    let inputs = logs.iter().map(PathBuf::as_path).chain([source]).chain(keys);
    if inputs.filter(|path| *path == Path::new("-")).count() > 1 {
        return Err(Error::usage("only one of the receipt, the keys and the log can be `-`"));
    }
    // Standard input is read before the journal is opened: the writer of a pipe may hold it.
    let tokens = tokens(source).map_err(|error| Error::io(source.display(), error))?;
    if tokens.is_empty() {
        return Err(Error::new(UNREADABLE, format_args!("{} holds no receipt", source.display())));
    }
    if let Some(path) = keys {
        let keys = read_keys(path)?;
        return Ok(tokens.iter().map(|token| receipt::check(token, &keys)).collect());
    }
    let journal = context.journal().map_err(|error| {
        let cause = error.message.unwrap_or_default();
        Error::new(error.exit, format_args!("{cause}; or check offline with --keys FILE"))
    })?;
    let keys = key_set(&journal.public_keys()?)?;
    let revoked = journal.revoked_keys()?;
    let check = |token: &String| match receipt::check(token, &keys) {
        Ok(receipt) => compare_with_journal(journal, receipt),
        Err(receipt::Error::UnknownKey(kid)) if revoked.iter().any(|key| key.kid == kid) => {
            Ok(Err(receipt::Error::RevokedKey(kid)))
        }
        Err(error) => Ok(Err(error)),
    };
    tokens.iter().map(check).collect()
}

/// A true signature shows only that someone had the key, so every claim is compared with what the
/// journal would sign for the run.
fn compare_with_journal(journal: &dyn JournalAccess, receipt: Receipt) -> Result<Checked> {
    let claims = &receipt.claims;
    if journal.position(claims.journal.commit)? != Some(claims.journal) {
        return Ok(Err(receipt::Error::NotInJournal(claims.journal.commit)));
    }
    let Some((run, stored)) = journal.info(claims.run)? else {
        return Ok(Err(receipt::Error::NoSuchRun(claims.run)));
    };
    let mut actual: Claims = match journal.receipt_claims(run.clone())? {
        Ok(json) => serde_json::from_str(&json).map_err(|error| {
            Error::new(FAULT, format_args!("the journal's claims cannot be read: {error}"))
        })?,
        Err(AccessError { cause, message, .. }) => {
            let severity =
                if let Cause::Run(severity) = cause { severity } else { Severity::Fault };
            return Ok(Err(receipt::Error::Unconfirmed { cause: message, severity }));
        }
    };
    // Release 0.1 stored and signed scores for a stated result, and those receipts stay valid.
    if claims.scores.is_some() && actual.verdict == Verdict::Stated.to_string() {
        actual.scores = actual.scores.or(stored.and_then(|judgement| judgement.scores));
    }
    // The journal no longer knows an erased player's name, so only the signature vouches for that.
    if run.removed.is_some_and(|removed| removed.cause == RemovalCause::Erasure) {
        let seats = actual.players.iter_mut().zip(&claims.players);
        seats
            .filter(|(name, _)| *name == ERASED_NAME)
            .for_each(|(name, claimed)| name.clone_from(claimed));
    }
    let matches = claims.matches_journal(&actual);
    let still_counts =
        |()| if run.is_withdrawn { Err(receipt::Error::Annulled(run.id)) } else { Ok(receipt) };
    Ok(matches.and_then(still_counts))
}

fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

fn read_keys(path: &Path) -> Result<KeySet> {
    let mut bytes = Vec::new();
    open(path)
        .and_then(|file| file.take(MAX_BYTES as u64).read_to_end(&mut bytes))
        .map_err(|error| Error::io(path.display(), error))?;
    KeySet::from_json(&bytes).map_err(|error| refused(path.display(), &error))
}

/// The argument itself if it is a token, and otherwise the lines of its file that are not blank.
fn tokens(source: &Path) -> io::Result<Vec<String>> {
    // `eyJ` is `{"` in base64url, and a signature alone has 86 characters.
    let is_token = |text: &&str| text.starts_with("eyJ") || text.len() > 86 && !text.contains('/');
    if let Some(token) = source.to_str().filter(is_token).filter(|_| !source.exists()) {
        return Ok(token.split_whitespace().map(str::to_owned).collect());
    }
    const LINE: u64 = MAX_BYTES as u64 + 3;
    let mut reader = BufReader::new(input::decoded(open(source)?, None)?);
    let mut tokens = Vec::new();
    loop {
        let mut line = Vec::new();
        let length = reader.by_ref().take(LINE).read_until(b'\n', &mut line)? as u64;
        let text = String::from_utf8_lossy(&line);
        match (length, text.trim_start_matches('\u{feff}').trim()) {
            (0, _) => return Ok(tokens),
            // The check refuses this line as too long, and the rest may never end.
            (LINE, _) => return Ok([tokens, vec![text.into_owned()]].concat()),
            (_, "") => {}
            (_, token) => tokens.push(token.to_owned()),
        }
    }
}
