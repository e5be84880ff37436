//! The search for a faction's best deck, by hill climbing.
//!
//! One run says little about a deck, so testing one swap at a time would need thousands of runs for
//! each. Instead, each step plays many random neighbours of the deck once, estimates from all those
//! runs what each card and pair of spells adds, and makes the best swaps. There is a short
//! climb from a random deck for each leader, and then a careful one from the best deck so far.
//! `front` and `thin` then climb once more, from the nearest deck to the faction's best of any kind,
//! so that one lucky search does not decide between them. Each winner is measured on seeds that the
//! search has not used.

use reprise_autobattler::Autobattler;
use reprise_engine::{Game, Seed, Stream};
use serde_json::{Value, json};

use crate::{Fallible, Options, runs};

/// The most swaps in each step of the first climbs, and of the careful one.
const BOLD_STEPS: [u32; 7] = [3, 3, 3, 2, 2, 2, 1];
const CAREFUL_STEPS: [u32; 6] = [1; 6];
/// A neighbour differs from the deck in up to this many cards.
const NEIGHBOUR_SWAPS: usize = 3;
/// A victory scores as this many more wins, since victories are what the search is after.
const FOR_VICTORY: u32 = 5;
/// The weight that earlier steps' runs keep at each step.
const MEMORY: f64 = 0.6;

/// The ways to take two of a leader's three spells.
const PAIRS: [[usize; 2]; 3] = [[0, 1], [0, 2], [1, 2]];

/// A kind of deck: it has from `fewest` to `most` cards that `count`.
struct Kind {
    name: &'static str,
    counts: fn(&Value) -> bool,
    fewest: usize,
    most: usize,
}

const KINDS: [Kind; 5] = [
    Kind { name: "front", counts: is_front_line, fewest: 4, most: 12 },
    Kind { name: "thin", counts: is_front_line, fewest: 0, most: 3 },
    Kind { name: "ranged", counts: |unit| unit["stats"]["range"] == 1, fewest: 0, most: 0 },
    Kind { name: "phalanx", counts: |it| has(it, ["infantry", "shielded"]), fewest: 8, most: 12 },
    Kind { name: "cavalry", counts: |it| has(it, ["cavalry", "charger"]), fewest: 4, most: 12 },
];

pub(crate) fn is_front_line(unit: &Value) -> bool {
    unit["role"] == "tank" || unit["role"] == "melee"
}

fn has(unit: &Value, wanted: [&str; 2]) -> bool {
    unit["tags"].as_array().into_iter().flatten().any(|tag| wanted.iter().any(|it| tag == it))
}

#[derive(Clone)]
struct Deck {
    /// Indexes into [`Search::units`].
    cards: Vec<usize>,
    /// An index into [`PAIRS`].
    spells: usize,
}

/// The sums from which the slope of a run's score against one number is estimated.
#[derive(Clone, Copy, Default)]
struct Slope {
    covariance: f64,
    variance: f64,
}

impl Slope {
    /// Adds a step's runs, each as the number and the score.
    fn learn(&mut self, runs: impl Iterator<Item = (f64, f64)> + Clone) {
        let mean =
            runs.clone().map(|(number, _)| number).sum::<f64>() / runs.clone().count() as f64;
        self.covariance *= MEMORY;
        self.variance *= MEMORY;
        for (number, score) in runs {
            self.covariance += (number - mean) * score;
            self.variance += (number - mean).powi(2);
        }
    }

    /// The estimate, drawn toward 0 while it rests on few runs.
    fn value(self) -> f64 {
        self.covariance / (self.variance + 20.0)
    }
}

struct Search<'a> {
    game: &'a Autobattler,
    faction: &'a str,
    kind: &'a Kind,
    size: usize,
    copies: usize,
    /// Each unit's id, and whether the kind of deck counts it.
    units: Vec<(&'a str, bool)>,
    leader: &'a str,
    spells: &'a Value,
}

impl<'a> Search<'a> {
    /// A search for each of a faction's leaders.
    fn all(
        game: &'a Autobattler,
        catalogue: &'a Value,
        faction: &'a str,
        kind: &'a Kind,
    ) -> Vec<Self> {
        let table =
            |key: &str| catalogue["factions"][faction][key].as_object().into_iter().flatten();
        let limit = |key: &str| catalogue["deck"][key].as_u64().unwrap_or(0) as usize;
        let search = |(leader, entry): (&'a String, &'a Value)| Self {
            game,
            faction,
            kind,
            size: limit("size"),
            copies: limit("copies"),
            units: table("units").map(|(id, unit)| (id.as_str(), (kind.counts)(unit))).collect(),
            leader,
            spells: &entry["spells"],
        };
        table("leaders").map(search).collect()
    }

    fn setup(&self, deck: &Deck) -> Value {
        let spells = PAIRS[deck.spells].map(|place| &self.spells[place]);
        let mut cards: Vec<_> = deck.cards.iter().map(|&card| self.units[card].0).collect();
        cards.sort_unstable();
        json!({"faction": self.faction, "leader": self.leader, "spells": spells, "deck": cards})
    }

    /// A random deck of the kind, unless the faction has none.
    fn first_deck(&self, random: &mut Stream) -> Option<Deck> {
        let all = (0..self.units.len()).flat_map(|unit| std::iter::repeat_n(unit, self.copies));
        let (mut counted, mut others): (Vec<_>, Vec<_>) = all.partition(|&unit| self.units[unit].1);
        let mut cards = Vec::new();
        for card in 0..self.size {
            let pool = if card < self.kind.fewest { &mut counted } else { &mut others };
            if pool.is_empty() {
                return None;
            }
            cards.push(pool.swap_remove(random.below(pool.len() as u32) as usize));
        }
        Some(Deck { cards, spells: 0 })
    }

    /// Whether the deck stays legal and of its kind if `unit` takes the place of a card.
    fn may_swap(&self, deck: &Deck, place: usize, unit: usize) -> bool {
        let kept = || (0..self.size).filter(|&it| it != place).map(|it| deck.cards[it]);
        let counted = kept().chain([unit]).filter(|&card| self.units[card].1).count();
        kept().filter(|&card| card == unit).count() < self.copies
            && (self.kind.fewest..=self.kind.most).contains(&counted)
    }

    fn swaps(&self, deck: &Deck) -> Vec<(usize, usize)> {
        let all = (0..self.size).flat_map(|place| (0..self.units.len()).map(move |it| (place, it)));
        all.filter(|&(place, unit)| self.may_swap(deck, place, unit)).collect()
    }

    /// Makes a deck of this kind from any deck, by replacing as few cards as it can, at random.
    fn nearest(&self, deck: &Deck, random: &mut Stream) -> Deck {
        let mut deck = deck.clone();
        loop {
            let counted = deck.cards.iter().filter(|&&card| self.units[card].1).count();
            if (self.kind.fewest..=self.kind.most).contains(&counted) {
                return deck;
            }
            let has_too_few = counted < self.kind.fewest;
            let place = random.below(self.size as u32) as usize;
            let unit = random.below(self.units.len() as u32) as usize;
            let has_room = deck.cards.iter().filter(|&&card| card == unit).count() < self.copies;
            let helps =
                self.units[unit].1 == has_too_few && self.units[deck.cards[place]].1 != has_too_few;
            if has_room && helps {
                deck.cards[place] = unit;
            }
        }
    }

    fn neighbour(&self, deck: &Deck, random: &mut Stream) -> Deck {
        let mut deck = deck.clone();
        let mut below = |bound: usize| random.below(bound as u32) as usize;
        let mut swapped = 0;
        // Swapping a card for itself is always allowed, so this ends.
        while swapped < NEIGHBOUR_SWAPS {
            let place = below(self.size);
            let unit = below(self.units.len());
            if self.may_swap(&deck, place, unit) {
                deck.cards[place] = unit;
                swapped += 1;
            }
        }
        deck.spells = below(PAIRS.len());
        deck
    }

    fn score(&self, deck: &Deck, runs: u32, seed: Seed) -> Fallible<u32> {
        let tally = runs::play(self.game, &self.setup(deck), runs, seed)?;
        Ok(tally.wins + FOR_VICTORY * tally.victories)
    }

    /// Climbs from `deck` with `runs` runs a step, and returns the deck after each step.
    fn climb(&self, mut deck: Deck, steps: &[u32], runs: u32, seed: Seed) -> Fallible<Vec<Deck>> {
        let mut units = vec![Slope::default(); self.units.len()];
        let mut pairs = [Slope::default(); PAIRS.len()];
        let mut path = Vec::new();
        for (step, &swaps) in (0..).zip(steps) {
            let mut random = seed.stream("neighbours", step);
            let mut played = Vec::new();
            for run in 0..runs {
                let neighbour = self.neighbour(&deck, &mut random);
                let score =
                    self.score(&neighbour, 1, seed.derive("step", step).derive("run", run))?;
                played.push((neighbour, f64::from(score)));
            }
            for (unit, slope) in units.iter_mut().enumerate() {
                let copies =
                    |deck: &Deck| deck.cards.iter().filter(|&&it| it == unit).count() as f64;
                slope.learn(played.iter().map(|(deck, score)| (copies(deck), *score)));
            }
            for (pair, slope) in pairs.iter_mut().enumerate() {
                slope
                    .learn(played.iter().map(|(it, score)| (f64::from(it.spells == pair), *score)));
            }

            deck.spells = best(0..pairs.len(), |&it| pairs[it].value()).unwrap_or(deck.spells);
            for _ in 0..swaps {
                let gain = |&(place, unit): &(usize, usize)| {
                    units[unit].value() - units[deck.cards[place]].value()
                };
                if let Some((place, unit)) = best(self.swaps(&deck), gain) {
                    deck.cards[place] = unit;
                }
            }
            path.push(deck.clone());
        }
        Ok(path)
    }
}

/// A deck, and the search that found it.
type Found<'a> = (&'a Search<'a>, Deck);

/// Plays each deck on the same seeds, and returns the best.
fn play_off<'a>(decks: Vec<Found<'a>>, runs: u32, seed: Seed) -> Fallible<Found<'a>> {
    let scores = decks.iter().map(|(search, deck)| search.score(deck, runs, seed));
    let scores = scores.collect::<Fallible<Vec<_>>>()?;
    let (best, _) =
        decks.into_iter().zip(scores).max_by_key(|&(_, score)| score).ok_or("no deck")?;
    Ok(best)
}

/// Climbs carefully, and returns the best deck on the way.
fn refine<'a>((search, deck): Found<'a>, runs: u32, seed: Seed) -> Fallible<Found<'a>> {
    let path = search.climb(deck.clone(), &CAREFUL_STEPS, 2 * runs, seed.derive("careful", 0))?;
    let found = path.into_iter().chain([deck]).map(|deck| (search, deck)).collect();
    play_off(found, runs, seed.derive("play-off", 2))
}

/// The best deck that the searches find from random ones, unless the faction has none of their kind.
fn from_scratch<'a>(searches: &'a [Search], runs: u32, seed: Seed) -> Fallible<Option<Found<'a>>> {
    let mut found = Vec::new();
    for search in searches {
        let seed = seed.derive(search.leader, 0);
        let Some(first) = search.first_deck(&mut seed.stream("first", 0)) else { return Ok(None) };
        let path = search.climb(first, &BOLD_STEPS, runs, seed)?;
        found.extend(path.into_iter().rev().take(2).map(|deck| (search, deck)));
    }
    refine(play_off(found, runs / 2, seed.derive("play-off", 1))?, runs, seed).map(Some)
}

fn best<T>(choices: impl IntoIterator<Item = T>, value: impl Fn(&T) -> f64) -> Option<T> {
    choices.into_iter().max_by(|one, other| value(one).total_cmp(&value(other)))
}

pub(crate) fn decks(options: &Options) -> Fallible {
    let game = options.autobattler()?;
    let catalogue = game.catalogue();
    let runs = options.runs.unwrap_or(300);
    if let Some(only) = options.only.as_ref().filter(|&it| catalogue["factions"][it].is_null()) {
        return Err(format!("there is no faction `{only}`").into());
    }
    let factions = catalogue["factions"].as_object().into_iter().flat_map(|it| it.keys());
    for faction in factions.filter(|&it| options.only.as_ref().is_none_or(|only| only == it)) {
        let seed = |label: &str| options.seed.derive(faction, 0).derive(label, 0);
        let searches = KINDS.each_ref().map(|kind| Search::all(&game, &catalogue, faction, kind));
        let mut winners = Vec::new();
        for (kind, searches) in KINDS.iter().zip(&searches) {
            winners.extend(from_scratch(searches, runs, seed(kind.name))?);
        }
        let (its_search, best) = play_off(winners.clone(), runs, seed("best"))?;
        for winner in winners.iter_mut().filter(|(it, _)| ["front", "thin"].contains(&it.kind.name))
        {
            let (first_search, _) = *winner;
            let suits = |it: &&Search| {
                it.leader == its_search.leader && it.kind.name == first_search.kind.name
            };
            let search = searches.iter().flatten().find(suits).ok_or("no leader")?;
            let seed = seed(search.kind.name).derive("again", 0);
            let near = search.nearest(&best, &mut seed.stream("nearest", 0));
            let second = refine((search, near), runs, seed)?;
            *winner = play_off(vec![winner.clone(), second], 2 * runs, seed)?;
        }
        for (search, deck) in winners {
            let setup = search.setup(&deck);
            let tally = runs::play(&game, &setup, 5 * runs, seed("fresh"))?;
            println!("{faction:8} {:8} {tally}  {setup}", search.kind.name);
        }
    }
    Ok(())
}
