//! Each effect as a sentence.

use reprise_engine::Description;
use serde::Deserialize;
use serde_json::Value;

use super::effect::Effect;
use super::heroes::Skill;
use super::piece::Side;
use super::version::Version;
use super::wire::{GameResult, Outcome, Reason};

pub(super) fn describe(json: &Value, version: Version) -> Description {
    let mut description = Description::plain(json);
    if let Ok(effect) = Effect::deserialize(json) {
        description.text = sentence(effect, version);
    }
    description
}

fn sentence(effect: Effect, version: Version) -> String {
    match effect {
        Effect::Move { side, piece, from, to } => {
            format!("{side}'s {piece} moves from {from} to {to}")
        }
        Effect::Capture { side, piece, at } => format!("{side}'s {piece} is captured on {at}"),
        Effect::Place { side, piece, from: Some(from), at } if from == at => {
            format!("{side}'s {piece} stays on {at}")
        }
        Effect::Place { side, piece, from: Some(from), at } => {
            format!("{side}'s {piece} is moved from {from} to {at}")
        }
        Effect::Place { side, piece, from: None, at } => {
            format!("{side}'s {piece} is placed on {at}")
        }
        Effect::Remove { side, piece, at } => format!("{side}'s {piece} is removed from {at}"),
        Effect::Check { side } => format!("{side} is in check"),
        Effect::DrawOffered { side } => format!("{side} offers a draw"),
        Effect::DrawDeclined { side } => format!("{side} declines the draw"),
        Effect::End { result, reason } => ending(Outcome { result, reason }, version),
        Effect::Skill { kind, side } => skill_use(kind, side),
    }
}

fn skill_use(skill: Skill, side: Side) -> String {
    let deed = match skill {
        Skill::BeiShui => "pawn takes two steps",
        Skill::BaWang => "horse leaps over the piece at its leg",
        Skill::GengYi => "king walks outside the palace",
        Skill::QinZheng => "king drags the enemy king onto its file",
        Skill::HongMen => "advisor or elephant moves beyond its usual limits",
        Skill::DianBing => "markers pay for new pawns",
        Skill::YongBing => "pawn changes places with another piece",
        Skill::YiShan => "hero gains a pawn marker",
        Skill::YueXia => "two chosen pieces are called home",
        Skill::ChengYe => "returned piece moves again after its capture",
        Skill::BaiYe => "king takes its second step",
        Skill::YunChou => "king is followed by a second piece",
        Skill::JueSheng => "king steps again to escape its first check",
        Skill::ShiLv => "palace gains a copy of the captured piece",
        Skill::WuJian => "piece is traded for an enemy of its kind",
        Skill::HuZhu => "king survives, and its attacker is driven off",
        Skill::CiJue => "removed piece returns to the board",
    };
    format!("{}: {side}'s {deed}", skill.title())
}

/// How a game ended.
pub(super) fn ending(Outcome { result, reason }: Outcome, version: Version) -> String {
    let who = match result {
        GameResult::RedWins => "Red wins",
        GameResult::BlackWins => "Black wins",
        GameResult::Draw => "Drawn",
        GameResult::Unknown => return "The record ends, and states no result".to_owned(),
    };
    let why = match reason {
        Reason::Checkmate => "checkmate",
        Reason::Stalemate => "stalemate",
        Reason::Resignation => "resignation",
        Reason::Agreement => "agreement",
        Reason::Forfeit => "forfeit",
        Reason::Stated => "the record's word",
        Reason::Repetition => "repetition",
        Reason::PerpetualCheck => "the other's perpetual check",
        Reason::PerpetualChase => "the other's perpetual chase",
        Reason::NoCapture => &format!("{} plies without a capture", version.no_capture_plies()),
        Reason::NoAttackers => "lack of any piece that can cross the river",
    };
    format!("{who} by {why}")
}
