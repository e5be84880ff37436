//! The extra data that the viewer draws beside a run's state. None of it is hidden from the player.

use reprise_engine::json_object;
use serde_json::{Map, Value};

use super::state::{Card, Phase, Place, State};
use super::{Autobattler, economy, progress, rating};
use crate::battle::{LATE, MID, Preview};
use crate::team::{Placed, Spot, TOP_TIER, Team};

/// Builds the overlay. Only a player can move a card, so `moves` is included only for a player.
pub(super) fn of(game: &Autobattler, state: &State, has_moves: bool) -> Value {
    let content = &game.content;
    let team = state.team(&game.content);
    let has_moves = has_moves && state.phase == Phase::Prepare;
    let shown = state.numbered().filter(|(_, card)| card.place != Place::Deck);
    let cards = shown.map(|(number, it)| (number.to_string(), card(game, &team, it, has_moves)));
    let spent: u16 = state.cards.iter().map(|&card| paid(game, card)).sum();
    let after_leaving =
        rating::after_leaving(state.rating, progress::LOSSES.saturating_sub(state.losses));
    json_object! {
        "wins_needed": progress::WINS,
        "losses_allowed": progress::LOSSES,
        "budget": json_object! {"spent": spent, "total": spent + state.gold},
        "pay": json_object! {"win": economy::for_win(state.streak + 1), "loss": economy::FOR_LOSS},
        "spells_below": json_object! {"mid": MID, "late": LATE},
        "leaving_costs": state.rating - after_leaving,
        "first_rating": state.first_rating,
        "cards": cards.collect::<Map<_, _>>(),
        "formation": Preview::new(content, &game.board, team.clone()).formation(),
    }
}

/// The gold that has gone into a card.
fn paid(game: &Autobattler, card: Card) -> u16 {
    let cost = game.content.unit(card.unit).cost;
    let upgrades: u16 = (1..card.tier).map(|tier| economy::upgrade(cost, tier)).sum();
    upgrades + card.spot().map_or(0, |_| cost.into())
}

/// A card that is not on the field has the stats that it would have alone, with no synergy.
fn card(game: &Autobattler, team: &Team, card: Card, has_moves: bool) -> Value {
    let Autobattler { content, board, .. } = game;
    let is_free = |&spot: &Spot| team.units.iter().all(|unit| unit.at != spot);
    let spot = card.spot().or_else(|| content.board.spots().find(is_free));
    let at = spot.unwrap_or(Spot { x: 0, y: 0 });
    let placed = |tier| Placed { unit: card.unit, tier, at };
    let alone = Preview::new(content, board, Team { leader: team.leader, ..Team::default() });
    let joined = Preview::new(content, board, team.clone());
    let company = if card.spot().is_some() { &joined } else { &alone };
    let may_move = has_moves && card.is_drafted() && spot.is_some();
    json_object! {
        "stats": company.stats(placed(card.tier)),
        "upgraded": (card.tier < TOP_TIER).then(|| company.stats(placed(card.tier + 1))),
        "moves": may_move.then(|| joined.moves(placed(card.tier))),
    }
}

#[cfg(test)]
mod tests {
    use reprise_engine::{Game, Seed, Silent, Start};
    use serde_json::json;

    use super::*;

    /// The overlay of a run of the Order faction, led by the High Cleric, with these units placed
    /// as cards 0 and up.
    fn overlay(units: &[(&str, u8, u8)], player: Option<u8>) -> Value {
        let game = Autobattler::v1().unwrap();
        let setup = json!({"faction": "order", "leader": "high_cleric"});
        let setup = reprise_engine::json::from_value(&setup).unwrap();
        let start = Start::new(Seed([5; 32]), 1, None);
        let mut state = game.start(&setup, &start, &mut Silent).unwrap();
        state.phase = Phase::Prepare;
        state.cards.iter_mut().for_each(|card| card.place = Place::Deck);
        for (card, &(name, x, y)) in state.cards.iter_mut().zip(units) {
            card.unit = game.content.unit_named(name).unwrap();
            card.place = Place::Field(Spot { x, y });
        }
        game.overlay(&state, player)
    }

    /// The unit in the lowest cell.
    fn first(units: &[(&str, u8, u8)]) -> Value {
        overlay(units, None)["formation"]["units"][0].take()
    }

    fn has(cells: &Value, x: u8, y: u8) -> bool {
        cells.as_array().unwrap().contains(&json!(8 * y + x))
    }

    #[test]
    fn an_ally_in_front_blocks_direct_fire_and_not_an_arc() {
        let direct = &first(&[("crossbowman", 3, 0), ("militia", 3, 1)])["fire"];
        assert_eq!(direct["blocked_by"], 11);
        assert!(has(&direct["blocked"], 3, 3) && !has(&direct["clear"], 3, 3));
        assert!(has(&direct["clear"], 5, 2));
        for units in
            [[("archer", 3, 0), ("militia", 3, 1)], [("crossbowman", 3, 0), ("militia", 4, 1)]]
        {
            let fire = &first(&units)["fire"];
            assert!(has(&fire["clear"], 3, 3) && fire["blocked_by"].is_null(), "{units:?}");
        }
    }

    #[test]
    fn a_player_sees_where_a_move_would_block_a_shooter() {
        let units = [("crossbowman", 3, 0), ("militia", 6, 1)];
        let moves = json!([{"cell": 11, "fire": null, "charge": null, "blocks": [3]}]);
        assert_eq!(overlay(&units, Some(0))["cards"]["1"]["moves"], moves);
        assert!(overlay(&units, None)["cards"]["1"]["moves"].is_null());
    }

    #[test]
    fn a_corridor_leads_to_a_shooter_unless_it_is_walled_in() {
        let open = json!({"path": [43, 35, 27, 19, 11], "is_guarded": false});
        assert_eq!(first(&[("archer", 3, 0)])["approach"], open);
        let wall = [("archer", 0, 0), ("militia", 0, 1), ("militia", 1, 1), ("priest", 1, 0)];
        assert_eq!(first(&wall[..3])["approach"]["is_guarded"], true);
        assert!(first(&wall)["approach"].is_null());
    }

    #[test]
    fn cavalry_needs_an_empty_lane() {
        assert_eq!(
            first(&[("knight", 0, 0)])["charge"],
            json!({"path": [8, 16, 24], "percent": 60})
        );
        assert!(first(&[("knight", 0, 0), ("militia", 0, 1)])["charge"]["percent"].is_null());
    }

    #[test]
    fn a_full_phalanx_shows_its_bonuses() {
        let ranks = [("militia", 1, 0), ("militia", 0, 1), ("swordsman", 1, 1), ("spearman", 2, 1)];
        let full = json!({"supporters": [1, 8, 10], "armour": 5, "resolve": 25, "is_full": true});
        assert_eq!(overlay(&ranks, None)["formation"]["units"][2]["phalanx"], full);
    }

    #[test]
    fn cards_have_their_factions_bonus_and_the_deck_is_left_out() {
        let shown = overlay(&[("swordsman", 0, 0)], Some(0));
        let card = &shown["cards"]["0"];
        assert_eq!([&card["stats"]["hp"], &card["upgraded"]["hp"]], [88, 132]);
        assert_eq!(shown["cards"].as_object().unwrap().len(), 1);
        assert_eq!(shown["budget"], json!({"spent": 4, "total": 14}));
    }
}
