//! Properties of the encodings and the chain, which need no game. The seed is fixed, and a failing
//! case is shrunk before it is printed.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use reprise_engine::log::{Action, Event, Header, Log, Seal, binary};
use reprise_engine::{Actor, Hash, Identity, Seed, codec};

fn event() -> impl Strategy<Value = Event> {
    let by = prop_oneof![(0..16_u8).prop_map(Actor::Player), Just(Actor::Referee)];
    (by, vec(any::<u8>(), 0..200), any::<[u8; 32]>()).prop_map(|(by, command, state)| Event {
        action: Action::command(by, &command),
        state: Hash(state),
    })
}

fn sealed_log() -> impl Strategy<Value = Log> {
    let bytes = || vec(any::<u8>(), 0..20);
    (any::<[u8; 32]>(), vec("\\PC{1,8}", 1..4), bytes(), vec(event(), 0..6), bytes()).prop_map(
        |(seed, players, setup, events, claim)| {
            let header = Header::new(&Identity::new("any", 1), Seed(seed), players, setup);
            let mut log = Log { header, events, seal: None };
            log.seal = Some(Seal { events: log.events.len() as u32, head: log.head(), claim });
            log
        },
    )
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Small bytes and continuation bytes are the ones that make padded numbers and short maps.
    #[test]
    fn a_value_decodes_only_from_its_own_encoding(bytes in vec(prop_oneof![0..3_u8, Just(0x80)], 0..6)) {
        if let Ok(value) = codec::decode::<(u32, BTreeMap<u8, bool>)>(&bytes) {
            prop_assert_eq!(codec::encode(&value).unwrap(), bytes);
        }
    }

    #[test]
    fn a_binary_log_reads_back_the_same(log in sealed_log()) {
        prop_assert_eq!(binary::read(&binary::write(&log), 0).unwrap().into_log(), Some(log));
    }

    #[test]
    fn a_log_that_is_cut_gives_its_first_events_and_no_seal(log in sealed_log(), cut: Index) {
        let bytes = binary::write(&log);
        if let Ok(read) = binary::read(&bytes[..cut.index(bytes.len())], 0) {
            let read = read.into_log().unwrap();
            prop_assert!(read.seal.is_none() && log.events.starts_with(&read.events));
        }
    }

    #[test]
    fn no_changed_bit_before_the_seal_keeps_the_head(log in sealed_log(), place: Index, bit in 0..8) {
        let head = log.head();
        let mut bytes = binary::write(&Log { seal: None, ..log });
        let place = place.index(bytes.len());
        bytes[place] ^= 1_u8 << bit;
        prop_assert_ne!(binary::read(&bytes, 0).ok().and_then(|read| read.head()), Some(head));
    }
}
