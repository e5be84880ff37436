//! Claims of repetition, against Fairy-Stockfish's rulings on real games. `REPRISE_XIANGQI_DATA` names
//! the folder that holds them; run with `--ignored`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::support::Table;

fn rows(name: &str) -> BTreeMap<String, Vec<String>> {
    let folder = PathBuf::from(std::env::var_os("REPRISE_XIANGQI_DATA").unwrap());
    let text = std::fs::read_to_string(folder.join(name)).unwrap();
    let rows = text
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_once('\t').unwrap());
    rows.map(|(game, rest)| (game.into(), rest.split('\t').map(str::to_owned).collect())).collect()
}

#[test]
#[ignore = "needs REPRISE_XIANGQI_DATA"]
fn claims_agree_but_for_chases_and_the_count_of_plies() {
    let rulings = rows("repetition.tsv");
    let mut same = 0;
    let mut chases = 0;
    let mut counts = 0;
    for (game, row) in rows("expected.tsv") {
        let theirs = rulings.get(&game).map(|it| (it[0].parse::<usize>().unwrap(), it[2].as_str()));
        let mut table = Table::at(&row[0]);
        let mut ours = None;
        let mut quiet = 0;
        let mut checks = Vec::new();
        for (ply, step) in
            (1..=theirs.map_or(usize::MAX, |(ply, _)| ply)).zip(row[1].split_whitespace())
        {
            table.play(step);
            let state = table.run.inspect();
            checks.push(state["check"] == true);
            ours = ours.or(state["repetition"]["result"].as_str().map(|it| (ply, it.to_owned())));
            quiet = table.fen().split(' ').nth(4).unwrap().parse().unwrap();
        }
        match (ours.as_ref().map(|(ply, ruling)| (*ply, ruling.as_str())), theirs) {
            (None, None) => {}
            (ours, theirs) if ours == theirs => same += 1,
            (Some((ply, "1/2-1/2")), Some((theirs, result))) if ply == theirs => {
                // Neither side has checked with each of its last four moves.
                let is_perpetual =
                    |side| checks.iter().rev().skip(side).step_by(2).take(4).all(|it| *it);
                assert!(!is_perpetual(0) && !is_perpetual(1), "{game}");
                println!("{game}: at ply {ply} the engine judges a chase, {result}");
                chases += 1;
            }
            (None, Some((ply, "1/2-1/2"))) if quiet >= 100 => {
                println!("{game}: at ply {ply} the engine counts {quiet} plies");
                counts += 1;
            }
            other => panic!("{game}: {other:?}"),
        }
    }
    println!("{same} alike, {chases} chases, {counts} counts");
    assert_eq!((same, chases, counts), (25, 20, 7));
    println!("Checked against real records: claims");
}
