//! Stores the runs of `reprise play`, a command at a time. No service holds them, so they have no
//! deadline, change no rating, and add no team to the pool of opponents.

use reprise_core::log::{Header, Log, binary};
use reprise_core::{Hash, Registry};
use reprise_journal::{Extras, InvalidWrite, Journal, Judgement};
use reprise_verifier::input::Entry;
use reprise_verifier::verify;

use super::{Error, Result, judgement};

/// Only the referee writes to a run in custody.
fn check(registry: &Registry, header: &Header) -> Result<()> {
    if header.custody.is_some() {
        return Err(Error::usage("a run in custody is played through its service"));
    }
    registry.for_header(header).map(drop).map_err(Error::usage)
}

pub(super) fn open(journal: &Journal, registry: &Registry, header: &Header) -> Result<()> {
    check(registry, header)?;
    journal.open_run(header)?.map(drop).map_err(Error::usage)
}

pub(super) fn append(
    journal: &Journal,
    registry: &Registry,
    expected: Hash,
    batch: &[u8],
) -> Result<Option<Judgement>> {
    let batch = binary::read(batch, 0).map_err(Error::usage)?.into_log();
    let Log { header, events, seal } =
        batch.ok_or_else(|| Error::usage("the events to append lack hashes"))?;
    check(registry, &header)?;
    let run = header.id();
    let moved_on = || Error::usage(format_args!("run {run:.12} has been played on elsewhere"));
    let info = journal.info(run)?.ok_or_else(|| Error::usage(InvalidWrite::NoSuchRun))?;
    if info.head != expected {
        return Err(moved_on());
    }
    let mut extras = Extras::default();
    if let Some(seal) = &seal {
        let mut whole = journal.bytes(&info)?;
        binary::write_events(&events, &mut whole);
        binary::write_seal(seal, &mut whole);
        extras.verdict = Some(judgement(&verify(&Entry::binary(whole), registry).report));
    }
    let verdict = extras.verdict.clone();
    match journal.append_with(run, expected, &events, seal.as_ref(), extras)? {
        Ok(_) => Ok(verdict),
        Err(InvalidWrite::StaleHead { .. } | InvalidWrite::Sealed) => Err(moved_on()),
        Err(refused) => Err(Error::usage(refused)),
    }
}
