//! Honest attempts and disguised copies, with the players of `bench/compare similarity`.

#[path = "../../../bench/copies/src/disguises.rs"]
#[allow(dead_code, reason = "the benchmark measures more disguises")]
mod disguises;
#[path = "../../../bench/copies/src/players.rs"]
mod players;

use reprise_core::log::{Action, Header};
use reprise_core::simulate::Simulation;
use reprise_core::{Hash, Ruleset, Seed, Stream};
use reprise_verifier::similarity::{Fingerprint, Index};

use self::disguises::Original;
use self::players::Player;
use crate::REGISTRY;

/// The attempts on one seed.
struct Contest {
    ruleset: &'static Ruleset,
    header: Header,
    index: Index,
    random: Stream,
}

impl Contest {
    fn new(game: &str) -> Self {
        let ruleset = REGISTRY.latest(game).unwrap();
        let seed = Seed::from_phrase("contest");
        let header = Simulation::new(ruleset, seed).header(0).unwrap();
        let index = Index::new(ruleset, &header);
        Self { ruleset, header, index, random: seed.stream("players", 0) }
    }

    fn play(&mut self, player: Player) -> Vec<Action> {
        player.play(self.ruleset, &self.header, &[], &mut self.random)
    }

    /// A run long enough, and with enough choices of its own, to be worth copying.
    fn original(&mut self) -> Vec<Action> {
        let plays = (0..20).map(|_| self.play(Player { slips: 25 }));
        plays.max_by_key(Vec::len).unwrap()
    }

    fn add(&mut self, author: &str, actions: &[Action]) -> usize {
        let fingerprint = Fingerprint::of(&players::log(&self.header, actions), self.ruleset);
        self.index.add(Hash::of("author", author.as_bytes()), fingerprint.unwrap())
    }

    fn copy_of(&self, number: usize) -> Option<usize> {
        let comparison = self.index.compare(number);
        comparison.nearest.filter(|_| comparison.is_copy)
    }
}

#[test]
fn honest_attempts_of_any_skill_are_not_marked() {
    for game in ["autobattler", "fleet", "tactics"] {
        let mut contest = Contest::new(game);
        for number in 0..100 {
            let player = Player::any(&mut contest.random);
            let actions = contest.play(player);
            contest.add(&number.to_string(), &actions);
        }
        let marked: Vec<_> = (0..100).filter(|&number| contest.copy_of(number).is_some()).collect();
        assert_eq!(marked, [0_usize; 0], "{game}");
    }
}

#[test]
fn each_disguise_leads_back_to_the_original() {
    for game in ["autobattler", "fleet", "xiangqi"] {
        let mut contest = Contest::new(game);
        let actions = contest.original();
        let original =
            Original { ruleset: contest.ruleset, header: &contest.header, actions: &actions };
        let random = &mut contest.random;
        let copies = [
            original.padded(random),
            original.reordered(random),
            original.with_other_ending(random),
        ];
        let first = contest.add("original", &actions);
        for (disguise, copy) in ["padding", "order", "ending"].into_iter().zip(copies) {
            let number = contest.add(disguise, &copy.expect("the run can be disguised"));
            assert_eq!(contest.copy_of(number), Some(first), "{game}, {disguise}");
        }
        assert_eq!(contest.copy_of(first), None, "{game}");
    }
}

#[test]
fn a_player_does_not_copy_themselves() {
    let mut contest = Contest::new("autobattler");
    let actions = contest.original();
    let numbers = ["ann", "ann", "bob"].map(|author| contest.add(author, &actions));
    assert_eq!(numbers.map(|number| contest.copy_of(number)), [None, None, Some(0)]);
}

#[test]
fn a_short_shared_start_proves_nothing() {
    let mut contest = Contest::new("autobattler");
    let actions = contest.original();
    let numbers = ["ann", "bob"].map(|author| contest.add(author, &actions[..4]));
    assert_eq!(numbers.map(|number| contest.copy_of(number)), [None, None]);
}

#[test]
fn removing_the_last_attempt_leaves_no_trace() {
    let mut contest = Contest::new("autobattler");
    let actions = contest.original();
    contest.add("ann", &actions);
    contest.index.remove_last();
    let number = contest.add("bob", &actions);
    assert_eq!((number, contest.copy_of(number)), (0, None));
}
