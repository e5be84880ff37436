//! The numbers and the skills of one version of the rules, for people and clients.

use serde_json::{Value, json};
use strum::VariantArray;

use super::heroes::{DROPS, FIRST_MARKERS, PURGE, Skill};
use super::version::Version;
use super::wire::Hero;

pub(super) fn json(version: Version) -> Value {
    json!({
        "version": version as u32,
        "no_capture_plies": version.no_capture_plies(),
        "judges_chase": version.judges_chase(),
        "draws_without_attackers": version.draws_without_attackers(),
        "resigns_out_of_turn": version.resigns_out_of_turn(),
        "dian_bing": {"first_markers": FIRST_MARKERS, "drops_per_turn": DROPS, "purge_markers": PURGE},
        "heroes": Hero::VARIANTS.iter().map(|&each| hero(each, version)).collect::<Value>(),
    })
}

fn hero(hero: Hero, version: Version) -> Value {
    let skills = Skill::VARIANTS.iter().filter(|skill| skill.hero() == hero);
    json!({
        "name": hero,
        "title": format!("{hero:?}"),
        "skills": skills.map(|&each| skill(each, version)).collect::<Value>(),
    })
}

fn skill(skill: Skill, version: Version) -> Value {
    use Skill::*;
    let usage = match skill {
        ChengYe | ShiLv | CiJue => "wakes",
        QinZheng | YongBing | YueXia | JueSheng | WuJian | HuZhu => "once",
        _ => "always",
    };
    let is_limited = if skill == ChengYe { version.limits_cheng_ye() } else { usage != "always" };
    json!({
        "name": skill,
        "title": skill.title(),
        "use": usage,
        "is_limited": is_limited,
        "text": text(skill, version),
    })
}

fn text(skill: Skill, version: Version) -> &'static str {
    match skill {
        Skill::BeiShui if version.bei_shui_steps_back() => {
            "Pawns take two steps over the river and beyond it, where they may also step back."
        }
        Skill::BeiShui => "Pawns take two steps over the river and beyond it.",
        Skill::BaWang => {
            "A horse that is not under attack ignores its leg. Horses never move two turns in a row."
        }
        Skill::GengYi => "The king may leave the palace.",
        Skill::QinZheng if version.qin_zheng_clears_file() => {
            "Drags the enemy king along a clear rank onto his king's file, and removes the enemy \
             pieces between the kings."
        }
        Skill::QinZheng => {
            "Drags the enemy king onto his king's file, and removes the pieces in its way."
        }
        Skill::HongMen => "Advisors roam his side of the river, and elephants cannot be blocked.",
        Skill::DianBing if version.dropped_pawns_capture_at_once() => {
            "A marker drops a pawn on his side. Five markers force a purge."
        }
        Skill::DianBing => {
            "Unless he is in check, a marker drops a pawn on his side, which cannot capture or \
             screen a cannon in that turn. Five markers force a purge."
        }
        Skill::YongBing => "Swaps a pawn with another of his pieces as his turn ends.",
        Skill::YiShan => "Gains a marker when either side loses a piece that can cross the river.",
        Skill::YueXia => "Calls one piece on the board and one removed piece home.",
        Skill::ChengYe if version.limits_cheng_ye() => {
            "Once, a returned piece may move again after a capture."
        }
        Skill::ChengYe => "A returned piece may move again after each of its captures.",
        Skill::BaiYe if version.bai_ye_needs_safe_steps() => {
            "The king must step twice, each time to a safe square."
        }
        Skill::BaiYe => "The king must step twice.",
        Skill::YunChou => "After the king moves, any other piece but a chariot may move.",
        Skill::JueSheng => "In his first check, the king may step twice.",
        Skill::ShiLv => "Copies the first piece that the king captures into the palace.",
        Skill::WuJian if version.wu_jian_allows_capture() => {
            "Trades one of his pieces for an enemy of its kind."
        }
        Skill::WuJian => {
            "Trades one of his pieces for an enemy of its kind, in a turn without a capture."
        }
        Skill::HuZhu => "His king survives one capture, and the attacker is sent home.",
        Skill::CiJue => "Once his other skills are used, brings a removed piece back anywhere.",
    }
}
