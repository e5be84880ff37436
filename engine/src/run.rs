//! A run in progress: a game's state, and the rules that hold for every game.

use std::cell::RefCell;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::codec::{self, CodecError};
use crate::erased::{AnyState, BotAt};
use crate::json::JsonError;
use crate::ladder::{Snapshot, Wanted};
use crate::log::chain::StateKey;
use crate::log::{Action, Forfeit, ForfeitReason, Header};
use crate::{
    Actor, Actors, Battle, Difficulty, Hash, Observer, Refusal, Ruleset, Start, Stream, limits,
};

/// The state of a run after some events. The recorder and the verifier both play through it.
pub struct Run {
    state: Box<dyn AnyState>,
    bot_at: Option<BotAt>,
    key: StateKey,
    players: u8,
    in_custody: bool,
    has_view: bool,
    is_void: bool,
    tally: Tally,
    /// Holds the encoded state while it is hashed, so that no event allocates for that.
    scratch: RefCell<Vec<u8>>,
}

/// How many events there have been: in all, and by each player.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
struct Tally {
    events: u32,
    by_player: [u32; limits::PLAYERS],
}

impl Run {
    /// The state before the first event.
    ///
    /// # Errors
    ///
    /// If the rules do not allow the setup.
    pub fn start(ruleset: &Ruleset, header: &Header) -> Result<Self, Refusal> {
        Self::start_with(ruleset, header, None)
    }

    /// [`start`](Self::start), reporting what happens to `effects`.
    pub fn start_observed(
        ruleset: &Ruleset,
        header: &Header,
        effects: &mut dyn Observer,
    ) -> Result<Self, Refusal> {
        Self::start_with(ruleset, header, Some(effects))
    }

    fn start_with(
        ruleset: &Ruleset,
        header: &Header,
        effects: Option<&mut dyn Observer>,
    ) -> Result<Self, Refusal> {
        header.check().map_err(|error| Refusal::new(error.code(), error))?;
        let players = header.players.len() as u8;
        let allowed = ruleset.players();
        if players == 0 || !allowed.contains(&players) {
            let takes = match allowed.into_inner() {
                (1, 1) => "1 player".to_owned(),
                (least, most) if least == most => format!("{least} players"),
                (least, most) => format!("{least} to {most} players"),
            };
            let message = format!("the game takes {takes}, and the header names {players}");
            return Err(Refusal::new("player_count", message));
        }
        let start = Start::new(header.seed, players, header.custody);
        Ok(Self {
            state: ruleset.start(&header.setup, &start, effects)?,
            bot_at: ruleset.bot_at,
            key: StateKey::new(&header.seed),
            players,
            in_custody: header.custody.is_some(),
            has_view: ruleset.has_view(),
            is_void: false,
            tally: Tally::default(),
            scratch: RefCell::new(Vec::with_capacity(128)),
        })
    }

    /// Plays the next event. A refusal changes nothing.
    pub fn apply(&mut self, action: &Action) -> Result<(), Refusal> {
        self.apply_with(action, None)
    }

    /// [`apply`](Self::apply), reporting what happens to `effects`.
    pub fn apply_observed(
        &mut self,
        action: &Action,
        effects: &mut dyn Observer,
    ) -> Result<(), Refusal> {
        self.apply_with(action, Some(effects))
    }

    pub(crate) fn apply_with(
        &mut self,
        action: &Action,
        effects: Option<&mut dyn Observer>,
    ) -> Result<(), Refusal> {
        if self.state.has_ended() {
            return Err(Refusal::new("run_ended", "the run has ended"));
        }
        match *action {
            Action::Command { by, ref command } => {
                self.check_turn(by)?;
                self.check_room(by)?;
                limits::check(command.len(), limits::PAYLOAD_BYTES, "bytes in a command")
                    .map_err(|limit| Refusal::new("limit", limit))?;
                self.state.apply(by, command, effects)?;
                if let Actor::Player(index) = by {
                    self.tally.by_player[usize::from(index)] += 1;
                }
            }
            Action::Forfeit(Forfeit { player, reason }) => {
                if !self.in_custody {
                    return Err(Refusal::new("no_custody", "only a run in custody is forfeited"));
                }
                self.check_player(player)?;
                self.state.forfeit(player, effects);
                self.is_void = reason == ForfeitReason::Void;
            }
        }
        self.tally.events += 1;
        Ok(())
    }

    fn check_player(&self, index: u8) -> Result<(), Refusal> {
        if index < self.players {
            return Ok(());
        }
        let message = format!("there is no player {index}; the last is {}", self.players - 1);
        Err(Refusal::new("unknown_player", message))
    }

    fn check_viewer(&self, player: u8) -> Result<(), Refusal> {
        self.check_player(player)?;
        if self.has_view { Ok(()) } else { Err(Refusal::no_view()) }
    }

    fn check_turn(&self, by: Actor) -> Result<(), Refusal> {
        if let Actor::Player(index) = by {
            self.check_player(index)?;
        }
        let actors = self.state.actors();
        if actors.allows(by) {
            return Ok(());
        }
        let awaited: Vec<String> = actors.iter().map(|actor| actor.to_string()).collect();
        let message = format!("{by} may not act now; the run waits for {}", awaited.join(" or "));
        Err(Refusal::new("out_of_turn", message))
    }

    /// Refuses a command if the log has no room for it.
    ///
    /// In a run that a service holds, the last event of the log is reserved for a forfeit, and the
    /// players get equal shares of the rest. A player who stalls with legal commands then uses up
    /// only their own share.
    fn check_room(&self, by: Actor) -> Result<(), Refusal> {
        let places = limits::EVENTS as u32 - u32::from(self.in_custody);
        let share = places / u32::from(self.players);
        match by {
            Actor::Player(index)
                if self.in_custody
                    && self.tally.by_player.get(usize::from(index)) >= Some(&share) =>
            {
                let message = format!("{by} has used their share of {share} events");
                Err(Refusal::new("event_limit", message))
            }
            _ if self.tally.events >= places => {
                Err(Refusal::new("event_limit", format!("the log is full at {places} commands")))
            }
            _ => Ok(()),
        }
    }

    /// How many events have been played.
    pub fn events(&self) -> u32 {
        self.tally.events
    }

    /// The hash of the state, as an event records it.
    pub fn state_hash(&self) -> Hash {
        let mut scratch = self.scratch.borrow_mut();
        scratch.clear();
        self.state.encode_state(&mut scratch);
        self.key.hash(&scratch)
    }

    /// Who may act. Nobody may, once the run has ended.
    pub fn actors(&self) -> Actors {
        if self.state.has_ended() { Actors::NONE } else { self.state.actors() }
    }

    /// The commands that `by` may give now, encoded.
    pub fn legal(&self, by: Actor) -> Vec<Vec<u8>> {
        let may_act = self.actors().allows(by) && self.check_room(by).is_ok();
        if may_act { self.state.legal(by) } else { Vec::new() }
    }

    /// The commands that these actors may give now, as a JSON array of objects with `by` and
    /// `command`. It writes the text directly, because building a long list of JSON values would
    /// cost more than playing an event.
    pub fn legal_json(&self, actors: Actors) -> Result<Box<RawValue>, JsonError> {
        let may_act = self.actors().allowed().filter(|&by| actors.allows(by) && self.has_room(by));
        self.state.legal_json(may_act.collect()).map_err(JsonError::new)
    }

    /// The outcome, encoded, once the run has ended.
    pub fn outcome(&self) -> Option<Vec<u8>> {
        self.state.outcome()
    }

    /// Each player's score, once the run has ended, if the game keeps scores. A void run has none, and
    /// neither has one whose result is only stated.
    pub fn scores(&self) -> Option<Vec<i64>> {
        self.state.scores().filter(|_| !self.is_void && !self.is_stated())
    }

    /// Whether the referee has voided the run. A void run still has an [`outcome`](Self::outcome),
    /// since every log needs one to be sealed, but it counts for nobody.
    pub fn is_void(&self) -> bool {
        self.is_void
    }

    /// See [`Game::rating_changes`](crate::Game::rating_changes).
    pub fn rating_changes(&self, ratings: &[u32]) -> Option<Vec<i32>> {
        self.state.rating_changes(ratings)
    }

    /// See [`Game::abandoned_by`](crate::Game::abandoned_by).
    pub fn abandoned_by(&self) -> Option<u8> {
        self.state.abandoned_by()
    }

    /// The team that `next` sends into battle, if it does and the rules accept it.
    pub fn snapshot(&self, next: &Action) -> Option<Snapshot> {
        match next {
            Action::Command { by: Actor::Player(_), command } => self.state.snapshot(command),
            _ => None,
        }
    }

    /// See [`Game::wanted`](crate::Game::wanted).
    pub fn wanted(&self) -> Option<Wanted> {
        self.state.wanted()
    }

    /// Whether the log has room for another command of `by`.
    pub fn has_room(&self, by: Actor) -> bool {
        self.check_room(by).is_ok()
    }

    /// See [`Game::last_battle`](crate::Game::last_battle).
    pub fn last_battle(&self) -> Option<Battle> {
        self.state.last_battle()
    }

    /// Whether the outcome is only what an imported record says, such as a resignation in a PGN
    /// file, so that the moves do not prove it.
    pub fn is_stated(&self) -> bool {
        self.state.is_stated()
    }

    /// What `player` may see.
    pub fn view(&self, player: u8) -> Result<Value, Refusal> {
        self.check_viewer(player).map(|()| self.state.view(player))
    }

    /// The text of [`view`](Self::view). The inner error is a fault of the game.
    pub fn view_json(&self, player: u8) -> Result<Result<Box<RawValue>, JsonError>, Refusal> {
        self.check_viewer(player).map(|()| self.state.view_json(player).map_err(JsonError::new))
    }

    /// The whole state, hidden parts included.
    pub fn inspect(&self) -> Value {
        self.state.inspect()
    }

    /// The whole state as text for a terminal, if the game can draw it.
    pub fn draw(&self) -> Option<String> {
        self.state.draw()
    }

    /// What `player` may see as text for a terminal, if the game can draw it.
    pub fn draw_view(&self, player: u8) -> Option<String> {
        self.check_viewer(player).ok().and_then(|()| self.state.draw_view(player))
    }

    /// See [`Game::overlay`](crate::Game::overlay).
    pub fn overlay(&self, player: Option<u8>) -> Result<Value, Refusal> {
        player.map_or(Ok(()), |seat| self.check_viewer(seat)).map(|()| self.state.overlay(player))
    }

    /// What the game's bot would do as `player`, who is one of the [`actors`](Self::actors).
    pub fn bot(&self, player: u8, random: &mut Stream) -> Option<Action> {
        self.bot_at(Difficulty::Normal, player, random)
    }

    /// The same for the bot of a difficulty. A game with one bot plays it at every difficulty.
    pub fn bot_at(
        &self,
        difficulty: Difficulty,
        player: u8,
        random: &mut Stream,
    ) -> Option<Action> {
        let by = Actor::Player(player);
        let command = self.actors().contains(by).then(|| match self.bot_at {
            Some(bot_at) => bot_at(&*self.state, difficulty, player, random),
            None => self.state.bot(player, random),
        })??;
        Some(Action::command(by, &command))
    }

    /// What the bot would do as the first player who has a command.
    pub fn next_bot(&self, random: &mut Stream) -> Option<Action> {
        self.next_bot_at(&[], random)
    }

    /// The same with a difficulty for each seat. A seat that has none gets the normal bot.
    pub fn next_bot_at(&self, difficulties: &[Difficulty], random: &mut Stream) -> Option<Action> {
        let of_seat = |seat| difficulties.get(usize::from(seat)).copied().unwrap_or_default();
        self.actors().iter().find_map(|actor| match actor {
            Actor::Player(player) => self.bot_at(of_seat(player), player, random),
            Actor::Referee => None,
        })
    }

    /// The state as bytes, for [`restore`](Self::restore) in the same build. Use them as a cache
    /// only: unlike a log, they may not load in another version.
    pub fn save(&self) -> Result<Vec<u8>, CodecError> {
        codec::encode(&(self.tally, self.is_void, self.state.save()))
    }

    /// Replaces the state with one that [`save`](Self::save) gave for a run with the same header.
    /// The bytes are not checked against the log.
    pub fn restore(&mut self, saved: &[u8]) -> Result<(), CodecError> {
        let (tally, is_void, state): (Tally, bool, Vec<u8>) = codec::decode(saved)?;
        self.state.restore(&state)?;
        self.tally = tally;
        self.is_void = is_void;
        Ok(())
    }
}
