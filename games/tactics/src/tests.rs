//! The rules, on boards that are set up by hand. Numbers follow from the rulebook and `units.toml`.

use reprise_engine::{Refusal, Silent, codec};
use serde_json::json;

use super::actions::Cast;
use super::board::{Cell, cells};
use super::content::Target;
use super::state::{Phase, State, Unit};
use super::wire::Command;
use super::{Content, Tactics};

struct Table {
    game: Tactics,
    state: State,
}

fn at(word: &str) -> Cell {
    Cell::new(word.as_bytes()[0] - b'0', word.as_bytes()[1] - b'0').unwrap()
}

impl Table {
    /// Sets up a battle from a layout such as `pikeman 33, mender 23 / bulwark 34 / 45 46`: each
    /// side's units with their x and y, and then the walls.
    fn new(layout: &str) -> Self {
        let game = Tactics::v1().unwrap();
        let mut parts = layout.split('/');
        let mut state = State { phase: Phase::Battle, round: 1, ..State::new(0) };
        for (side, units) in (0..2).zip(&mut parts) {
            for (name, place) in units.split(',').map(|it| it.trim().split_once(' ').unwrap()) {
                let (kind, stats) =
                    (0..).zip(&game.content.kinds).find(|(_, known)| *known.name == *name).unwrap();
                state.units.push(Unit {
                    kind,
                    side,
                    at: Some(at(place)),
                    hp: stats.hp.into(),
                    mana: stats.mana,
                    ..Unit::default()
                });
            }
        }
        state.walls = parts.flat_map(str::split_whitespace).map(|it| at(it).bit()).sum();
        Self { game, state }
    }

    fn index(&self, name: &str) -> usize {
        (0..self.state.units.len()).find(|&it| *self.game.name(&self.state, it) == *name).unwrap()
    }

    fn unit(&mut self, name: &str) -> &mut Unit {
        let index = self.index(name);
        &mut self.state.units[index]
    }

    fn is_met(&self, name: &str) -> bool {
        self.game.condition_is_met(&self.state, self.index(name))
    }

    /// Plays a command such as `move pikeman 34` or `use mender mend 33 2`. Returns the refusal's
    /// code, or an empty string if it is legal. Checks that a refusal changes nothing.
    fn give(&mut self, line: &str) -> &'static str {
        let command = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [verb @ ("move" | "place"), unit, to] => {
                json!({verb: {"unit": unit, "x": at(to).x, "y": at(to).y}})
            }
            ["attack", unit, target] => json!({"attack": {"unit": unit, "target": target}}),
            ["use", unit, ability, to, charges] => {
                json!({"use": {"unit": unit, "ability": ability, "x": at(to).x, "y": at(to).y, "charges": charges.parse::<u8>().unwrap()}})
            }
            [verb, unit] => json!({verb: {"unit": unit}}),
            _ => json!(line),
        };
        let command: Command = serde_json::from_value(command).unwrap();
        let before = self.state.clone();
        let is_listed = self.game.commands(&self.state).contains(&command);
        let refusal =
            self.game.play(&mut self.state, &command, &mut Silent).err().map(Refusal::from);
        assert!(is_listed == refusal.is_none() && (is_listed || self.state == before), "{line}");
        refusal.map_or("", |it| it.code)
    }

    /// Plays commands separated by `;`. Each must be legal, or be followed by `!` and the code of
    /// the expected refusal.
    #[track_caller]
    fn play(&mut self, script: &str) -> &mut Self {
        for step in script.split(';').map(str::trim) {
            let (line, code) = step.split_once(" !").unwrap_or((step, ""));
            assert_eq!(self.give(line), code, "{step}\n{}", self.game.drawing(&self.state));
        }
        self
    }

    fn reaches(&self, name: &str, places: &str) -> Vec<bool> {
        let index = self.index(name);
        let reach = self.game.reach(&self.state, index, self.state.units[index].at.unwrap()).cells;
        places.split(' ').map(|it| at(it).is_in(reach)).collect()
    }
}

#[test]
fn the_four_turns_of_the_charge_table() {
    let mut table = Table::new("pikeman 33, captain 23 / ravager 34");
    table.unit("ravager").hp = 100;
    let mut turn = |command: &str| {
        let before = table.unit("ravager").hp;
        table.play(command).play("end_turn; end_turn");
        (before - table.unit("ravager").hp, table.unit("pikeman").charges)
    };
    // The thrust has power 6 and 2 a charge, and the ravager has 1 armour.
    assert_eq!(
        turn("use pikeman long_thrust 34 1 !not_enough_charges; use pikeman long_thrust 34 0"),
        (5, 0)
    );
    assert_eq!(turn("use pikeman long_thrust 34 0"), (5, 0));
    assert_eq!(turn("attack pikeman ravager"), (5, 1));
    assert_eq!(turn("use pikeman long_thrust 34 1"), (7, 0));
}

#[test]
fn red_supports_orange_and_both_get_value() {
    let mut table = Table::new("kindler 11, outrider 33 / pikeman 57");
    table.unit("kindler").charges = 1;
    table.unit("outrider").charges = 2;
    let conditions = |table: &Table| [table.is_met("kindler"), table.is_met("outrider")];
    assert_eq!(conditions(&table), [false, true]);
    assert_eq!(
        conditions(table.play("use kindler kindle 33 0 !condition_not_met; move kindler 23")),
        [true, false]
    );
    assert_eq!(
        conditions(
            table.play("use kindler kindle 33 1; use outrider javelin 57 0 !condition_not_met")
        ),
        [true, false]
    );
    assert_eq!(conditions(table.play("move outrider 55")), [false, true]);
    table.play("use outrider javelin 57 2");
    assert_eq!(
        (table.unit("pikeman").hp, table.unit("kindler").charges, table.unit("outrider").charges),
        (19 - (6 + 2 * 2) - (5 + 2), 0, 0)
    );
}

#[test]
fn a_proper_formation_has_everyone_earning() {
    let mut it =
        Table::new("bulwark 34, pikeman 33, mender 32, pyromancer 21, outrider 74 / ravager 35");
    it.play("end_turn");
    assert!(it.state.units[..5].iter().all(|unit| unit.charges == 1));
}

#[test]
fn each_condition_is_read_from_orthogonal_neighbours() {
    let table = [
        ("bulwark 33 / wisp 34", true),
        ("bulwark 33, captain 32 / wisp 44", false),
        ("outrider 33, captain 22 / wisp 44", true),
        ("outrider 33, captain 32 / wisp 77", false),
        ("outrider 33 / wisp 34", false),
        ("pikeman 33, captain 32 / wisp 34", true),
        ("pikeman 33, captain 22 / wisp 34", false),
        ("mender 33, captain 43 / wisp 77", true),
        ("mender 73, captain 04 / wisp 77", false),
        ("pyromancer 33 / wisp 45", true),
        ("pyromancer 33 / wisp 44", false),
        ("pyromancer 33 / wisp 35", false),
        ("mossback 33 / wisp 77 / 34", true),
        ("mossback 33 / wisp 77 / 44", false),
        ("wisp 34 / pikeman 77", true),
        ("wisp 33 / pikeman 77", false),
        ("bramble 33 / wisp 34", false),
    ];
    for (layout, is_met) in table {
        let table = Table::new(layout);
        assert_eq!(table.game.condition_is_met(&table.state, 0), is_met, "{layout}");
    }
}

#[test]
fn charges_are_banked_as_each_unit_s_turn_ends_and_kept_out_of_position() {
    let mut table = Table::new("pikeman 33, captain 23 / wisp 77");
    table.play("finish pikeman; move pikeman 34 !unit_done; move captain 03; end_turn; end_turn");
    assert_eq!((table.unit("pikeman").charges, table.unit("captain").charges), (1, 0));
    table.play("use pikeman long_thrust 77 1 !condition_not_met; end_turn");
    assert_eq!(table.unit("pikeman").charges, 1);
}

#[test]
fn the_board_shows_the_four_display_states_and_dims_a_finished_unit() {
    let mut table = Table::new("pikeman 33, captain 23, swordhand 00, mender 70 / wisp 77");
    table.unit("captain").charges = 3;
    table.unit("mender").charges = 3;
    let board =
        |table: &Table| table.game.drawing(&table.state).lines().take(9).collect::<String>();
    assert!(
        [" YEL● ", " YEL3● ", " YEL○ ", " RED3○", " grn○"]
            .iter()
            .all(|badge| board(&table).contains(badge))
    );
    assert!(board(table.play("finish captain")).contains("(YEL4●)"));
}

#[test]
fn allies_are_passed_and_enemies_walls_and_control_stop_a_move() {
    let table = Table::new("pikeman 00, captain 10 / wisp 77 / 01 11");
    assert_eq!(
        table.reaches("pikeman", "10 20 30 21 01 02 40"),
        [false, true, true, true, false, false, false]
    );
    let table = Table::new("pikeman 00 / wisp 11");
    assert_eq!(table.reaches("pikeman", "10 01 20 02"), [true, true, false, false]);
    let table = Table::new("wisp 00 / pikeman 77 / 01 10");
    assert_eq!(table.reaches("wisp", "01 02 31"), [false, true, true]);
}

#[test]
fn leaving_a_grey_costs_one_more_however_many_hold_on() {
    assert_eq!(Table::new("pikeman 33 / wisp 34").reaches("pikeman", "31 30"), [true, true]);
    assert_eq!(Table::new("pikeman 33 / bulwark 34").reaches("pikeman", "31 30"), [true, false]);
    assert_eq!(
        Table::new("pikeman 33 / bulwark 34, warden 43").reaches("pikeman", "31 30"),
        [true, false]
    );
    assert_eq!(Table::new("outrider 34 / bulwark 35").reaches("outrider", "31 30"), [true, false]);
}

#[test]
fn orange_steps_diagonally_through_control_and_not_between_two_blockers() {
    assert_eq!(
        Table::new("outrider 00 / wisp 21").reaches("outrider", "44 40 55"),
        [true, true, false]
    );
    assert_eq!(Table::new("outrider 00 / wisp 01 / 10").reaches("outrider", "11"), [false]);
    assert_eq!(
        Table::new("outrider 00, captain 01 / wisp 77 / 10").reaches("outrider", "44"),
        [true]
    );
}

#[test]
fn a_unit_has_one_move_and_one_action_in_either_order() {
    let mut table = Table::new("trapper 33, pikeman 00 / bulwark 34, wisp 77");
    table.play("attack trapper wisp !out_of_range; attack trapper pikeman !wrong_target; attack wisp trapper !not_your_unit");
    table.play("attack trapper bulwark; attack trapper bulwark !already_acted; move pikeman 01; move pikeman 02 !already_moved");
    table.play("move trapper 34 !cell_taken; move trapper 30 !unreachable; move trapper 32; finish trapper !unit_done");
    assert_eq!((table.unit("bulwark").hp, table.state.turn), (19, 0));
    table.play("finish pikeman; draft mender !wrong_phase; attack wasp trapper !unknown_name");
    assert_eq!((table.state.turn, table.state.round), (1, 1));
}

#[test]
fn damage_is_power_less_armour_and_at_least_one() {
    let mut table = Table::new("pyromancer 31, swordhand 24 / bulwark 34");
    assert_eq!(table.play("attack pyromancer bulwark").unit("bulwark").hp, 19);
    table.unit("bulwark").shield = 3;
    assert_eq!(table.play("attack swordhand bulwark").unit("bulwark").hp, 18);
}

#[test]
fn spells_cost_mana_which_comes_back_by_one_a_round() {
    let mut table = Table::new("pyromancer 30 / pikeman 34, captain 44, wisp 45");
    table.play("use pyromancer fireball 45 0 !out_of_range; use pyromancer fireball 33 0 !wrong_target; use pyromancer fireball 34 0");
    assert_eq!(["pikeman", "captain", "wisp"].map(|name| table.unit(name).hp), [14, 14, 14]);
    table.play("end_turn; end_turn; use pyromancer fireball 34 0; end_turn; end_turn; use pyromancer fireball 34 0 !not_enough_mana");
    assert_eq!(table.unit("pyromancer").mana, 1);
}

#[test]
fn shoves_stop_at_what_is_in_the_way_and_a_leap_grows_with_charges() {
    let mut table = Table::new(
        "stormcaller 30, warden 63, cutthroat 00 / pikeman 34, captain 66, wisp 73 / 36",
    );
    table.unit("cutthroat").charges = 2;
    table.play("use stormcaller gale 34 0; use warden chain_hook 66 0; use cutthroat vault 05 1 !out_of_range; use cutthroat vault 05 2");
    assert_eq!(
        ["pikeman", "captain", "cutthroat"].map(|name| table.unit(name).at),
        ["35", "64", "05"].map(|place| Some(at(place)))
    );
}

#[test]
fn statuses_last_for_one_blow_or_one_turn() {
    let mut table = Table::new("trapper 30, swordhand 24, captain 14 / pikeman 34");
    table.play("use trapper bolas 34 0; use swordhand disarm 34 0; end_turn");
    assert_eq!(table.reaches("pikeman", "35 36"), [true, false]);
    table.play("attack pikeman swordhand; end_turn; end_turn");
    assert_eq!((table.reaches("pikeman", "37"), table.unit("swordhand").hp), (vec![true], 15));
    assert_eq!(table.play("attack pikeman swordhand").unit("swordhand").hp, 9);
}

#[test]
fn support_gives_its_amounts_and_the_greater_status_stands() {
    let mut it =
        Table::new("mender 33, warder 32, kindler 23, captain 22, pyromancer 34 / wisp 77");
    it.unit("pyromancer").hp = 1;
    it.unit("pyromancer").mana = 4;
    it.unit("pyromancer").shield = 9;
    it.play("use mender mend 34 0; use warder ward 34 0; use kindler font 34 0; use captain forced_march 22 0");
    let Unit { hp, shield, mana, hasted, .. } = *it.unit("pyromancer");
    assert_eq!((hp, shield, mana, hasted, it.unit("mender").hasted), (8, 9, 5, 0, 1));
    assert_eq!(it.play("end_turn; end_turn; use warder ward 33 0").unit("mender").shield, 6);
}

#[test]
fn a_charge_changes_what_every_ability_does() {
    for kind in Tactics::v1().unwrap().content.kinds {
        for ability in kind.abilities.iter().filter(|it| it.target != Target::Cell) {
            let results = [0, 1].map(|charges| {
                let Table { game, mut state } =
                    Table::new(&format!("{} 33, mender 23 / pikeman 34", kind.name));
                state.units[0].charges = charges;
                state.units[1].hp = 1;
                state.units[1].mana = 0;
                let cell = match ability.target {
                    Target::Enemy => "34",
                    Target::Ally => "23",
                    _ => "33",
                };
                game.cast(
                    &mut state,
                    0,
                    at("33"),
                    Cast { ability, at: at(cell), charges },
                    &mut Silent,
                );
                state
            });
            assert_ne!(results[0], results[1], "{}", ability.name);
        }
    }
    let mut table = Table::new("frostweaver 00 / wisp 77");
    table.unit("frostweaver").charges = 1;
    table.play("use frostweaver blink 03 0 !out_of_range; use frostweaver blink 03 1");
}

#[test]
fn greens_have_traits_of_their_own() {
    let mut table = Table::new("pikeman 33, swordhand 53 / bramble 34, mossback 54");
    table.play("attack pikeman bramble; attack swordhand mossback; end_turn");
    assert_eq!((table.unit("pikeman").hp, table.unit("mossback").hp), (17, 19 - 7 + 2));
    table.play("use bramble leech 33 0");
    assert_eq!((table.unit("pikeman").hp, table.unit("bramble").hp), (13, 19 - 6 + 4));
}

#[test]
fn elimination_wins_and_fifty_rounds_draw() {
    let mut table = Table::new("pikeman 33 / wisp 34");
    table.unit("wisp").hp = 6;
    assert_eq!(
        json!(table.play("attack pikeman wisp").state.outcome),
        json!({"winner": 0, "reason": "elimination", "rounds": 1})
    );
    let mut table = Table::new("outrider 00 / wisp 77");
    (0..99).for_each(|_| assert_eq!(table.play("end_turn").state.outcome, None));
    assert_eq!(
        json!(table.play("end_turn").state.outcome),
        json!({"winner": null, "reason": "round_limit", "rounds": 50})
    );
    assert_eq!(table.unit("outrider").charges, 50);
}

#[test]
fn sides_draft_and_place_in_turn() {
    let mut table = Table { game: Tactics::v1().unwrap(), state: State::new(0) };
    table.play("draft wisp; draft wisp !already_drafted; end_turn !wrong_phase; draft mender; draft warder; draft kindler; draft pikeman");
    table.play("draft captain; draft bulwark; draft warden; draft ravager; draft trapper; draft bramble !wrong_phase");
    table.play("place mender 00 !not_your_unit; place wisp 02 !outside_home; place wisp 01; place mender 05 !outside_home; place mender 06");
    table.play("place wisp 11 !already_placed; place warder 01 !cell_taken; place warder 00; place kindler 07; place pikeman 10");
    table.play(
        "place captain 17; place bulwark 20; place warden 27; place ravager 30; place trapper 37",
    );
    assert_eq!((table.state.phase, table.state.turn, table.state.round), (Phase::Battle, 0, 1));
}

#[test]
fn walls_are_the_same_from_both_sides_and_off_the_home_rows() {
    for seed in 0..2000 {
        let walls =
            super::board::walls(&reprise_engine::Seed([0; 32]).derive("walls", seed), &mut Silent);
        let is_sound =
            |it: Cell| (2..6).contains(&it.y) && Cell { x: 7 - it.x, y: 7 - it.y }.is_in(walls);
        assert!(walls.count_ones() == 6 && cells(walls).all(is_sound), "seed {seed}");
        let open = (0..32).fold(1, |seen, _| (seen | super::board::around(seen)) & !walls);
        assert_eq!(open, !walls, "seed {seed}");
    }
}

#[test]
fn content_that_breaks_its_colour_is_refused() {
    let edited = |from, to| {
        Content::read(&include_str!("units.toml").replacen(from, to, 1)).unwrap_err().to_string()
    };
    assert!(edited("armour = 3", "").contains("`bulwark`: every Grey has armour"));
    assert!(edited("trait = \"thorns\"", "").contains("`bramble`: every Green"));
    assert!(edited("does = \"shield\"", "does = \"push\"").contains("fits its ability's target"));
}

#[test]
fn the_bytes_are_those_of_the_rulebook() {
    let command = Command::Use { unit: "a".into(), ability: "bc".into(), x: 1, y: 2, charges: 3 };
    assert_eq!(codec::encode(&command).unwrap(), [4, 1, b'a', 2, b'b', b'c', 1, 2, 3]);
    let mut table = Table::new("warden 12 / mender 77 / 10");
    let mut bytes = Vec::new();
    table.play("finish warden; resign").state.encode(&mut bytes);
    assert_eq!(codec::encode(&table.state.outcome.unwrap()).unwrap(), [1, 0, 2, 1]);
    let units =
        [[1, 17, 8, 0, 0, 19], [9, 63, 16, 5, 0, 15]].map(|bytes| [&bytes[..], &[0; 11]].concat());
    assert_eq!(bytes, [&[2, 0, 0, 0, 0, 0, 0, 0, 2, 1, 1, 1, 2][..], &units.concat()].concat());
}
