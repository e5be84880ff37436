//! No change to a log of any ruleset gets past the verifier.

use reprise_core::Recorder;
use reprise_core::log::{Event, Log, binary};
use reprise_verifier::{Verdict, state_at};

use crate::{REGISTRY, as_text, report, reseal, short_logs, verdicts};

fn is_caught(file: impl AsRef<[u8]>) -> bool {
    verdicts(file).iter().all(|verdict| !verdict.passes() && *verdict != Verdict::EngineFault)
}

#[test]
fn no_changed_byte_passes() {
    for log in short_logs() {
        let mut file = binary::write(&log);
        assert!(!is_caught(&file));
        for place in 0..file.len() {
            for change in [0x01, 0x02, 0x10, 0x80, 0xff] {
                file[place] ^= change;
                assert!(is_caught(&file), "{} byte {place} ^ {change}", log.header.ruleset);
                file[place] ^= change;
            }
        }
    }
}

#[test]
fn no_value_of_any_byte_passes() {
    let mut file = binary::write(&crate::counter::honest());
    for place in 0..file.len() {
        for change in 1..=255 {
            file[place] ^= change;
            assert!(verdicts(&file).iter().all(|it| !it.passes()), "byte {place} ^ {change}");
            file[place] ^= change;
        }
    }
}

#[test]
fn a_cut_log_is_incomplete_and_its_whole_events_can_be_inspected() {
    for log in short_logs() {
        let prefix = |events: usize| Log {
            events: log.events[..events].to_vec(),
            seal: None,
            ..log.clone()
        };
        let ends: Vec<usize> =
            (0..=log.events.len()).map(|it| binary::write(&prefix(it)).len()).collect();
        let file = binary::write(&log);
        for cut in 0..file.len() {
            let report = report(&file[..cut]);
            let Some(whole) = ends.iter().rposition(|&end| end <= cut) else {
                assert_eq!(report.verdict, Verdict::Malformed);
                continue;
            };
            assert_eq!((report.verdict, report.events), (Verdict::Incomplete, Some(whole as u32)));
            if whole > 0 && cut == ends[whole] + 1 {
                let unverified = binary::read(&file[..cut], 0).unwrap();
                let state = state_at(&unverified, whole as u32, None, &REGISTRY).unwrap();
                assert_eq!(state.hash, Some(log.events[whole - 1].state));
            }
        }
    }
}

#[test]
fn a_cut_text_log_never_passes() {
    let text = as_text(&crate::counter::honest());
    for cut in 0..text.trim_end().len() {
        assert!(is_caught(&text[..cut]), "cut at {cut}");
    }
}

/// Every log that has one event dropped, repeated, swapped with the next, or appended.
fn rearrangements(log: &Log) -> Vec<Log> {
    let edits: [fn(&mut Vec<Event>, usize); 4] = [
        |events, place| drop(events.remove(place)),
        |events, place| events.insert(place, events[place].clone()),
        |events, place| events.swap(place, place.saturating_sub(1)),
        |events, place| events.push(events[place].clone()),
    ];
    let edited = |(edit, place): (fn(&mut Vec<Event>, usize), usize)| {
        let mut edited = log.clone();
        edit(&mut edited.events, place);
        edited
    };
    let all = edits.into_iter().flat_map(|edit| (0..log.events.len()).map(move |at| (edit, at)));
    all.map(edited).filter(|edited| edited != log).collect()
}

/// The log that a recorder writes for the same actions, if they are all legal.
fn rerecorded(log: &Log) -> Option<Log> {
    let ruleset = REGISTRY.for_header(&log.header).unwrap();
    let mut recorder = Recorder::start(ruleset, log.header.clone()).unwrap();
    log.events.iter().try_for_each(|event| recorder.record(event.action.clone())).ok()?;
    Some(recorder.finish())
}

#[test]
fn rearranged_events_pass_only_as_a_legal_game_with_a_true_claim() {
    for log in short_logs() {
        for edited in rearrangements(&log) {
            assert_eq!(verdicts(binary::write(&edited)), [Verdict::Tampered]);
            assert_eq!(verdicts(as_text(&edited)), [Verdict::Tampered]);

            let honest = rerecorded(&edited);
            let resealed = reseal(edited);
            assert_eq!(is_caught(binary::write(&resealed)), honest.as_ref() != Some(&resealed));

            // The thorough forger recomputes the states too, and keeps the claim.
            if let Some(honest) = honest {
                let forged = reseal(Log { seal: log.seal.clone(), ..honest.clone() });
                assert_eq!(is_caught(binary::write(&forged)), forged != honest);
            }
        }
    }
}

#[test]
fn a_record_after_the_seal_is_tampering() {
    for log in short_logs() {
        let mut file = binary::write(&log);
        let text = as_text(&log);
        binary::write_events(&log.events[..1], &mut file);
        assert_eq!(verdicts(file), [Verdict::Tampered]);
        for line in [text.lines().nth(1), text.lines().last()] {
            assert_eq!(verdicts(format!("{text}{}\n", line.unwrap())), [Verdict::Tampered]);
        }
    }
}
