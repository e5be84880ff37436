//! A player with a pass plays against the game's bot. The service gives the bot's commands.

use reprise_core::Difficulty;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::paired_run::{self, PairedRun};
use crate::caller::Pass;
use crate::error::Result;
use crate::open_seat::{OpenSeat, check_open_runs};
use crate::pairing::Pairing;
use crate::reserved_names;
use crate::service::Service;

/// A game against the bot. It is not rated.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NewBotGame {
    /// How well the bot plays. A game that has only one bot plays it at every difficulty.
    #[serde(default)]
    difficulty: Difficulty,
    /// The player's seat. By default it is drawn.
    #[schemars(range(max = 1))]
    seat: Option<u8>,
    /// The game's setup.
    setup: Option<Value>,
}

/// The game to play.
#[derive(Serialize, JsonSchema)]
pub struct BotGame {
    #[serde(flatten)]
    seat: OpenSeat,
    /// Whether it is a run that the player had open already. No other has then been opened.
    resumed: bool,
}

/// Opens a game against the bot, unless the player has a run open. So repeating the request is safe.
pub fn open(service: &Service, pass: &Pass, request: NewBotGame) -> Result<BotGame> {
    paired_run::rules(service, pass)?;
    let _held = service.locks.hold_player(&pass.player);
    service.check_pass(pass)?;
    if let Some(seat) = OpenSeat::of_pass(service, pass)? {
        return Ok(BotGame { seat, resumed: true });
    }
    check_open_runs(service, pass)?;
    let bot = reserved_names::bot_name(request.difficulty);
    let run = PairedRun::start(service, Pairing::Bot, pass, bot, request.seat, request.setup)?;
    let seat = run.seat;
    Ok(BotGame { seat: OpenSeat::new(service, run.store(service)?, seat), resumed: false })
}
