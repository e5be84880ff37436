//! Claims, against Fairy-Stockfish's rulings on real games. `REPRISE_XIANGQI_DATA` names
//! the folder that holds them; run with `--ignored`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::json;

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
fn the_first_claim_of_each_game_agrees() {
    let rulings = rows("repetition.tsv");
    let mut claims = 0;
    for (game, row) in rows("expected.tsv") {
        let theirs = rulings.get(&game).map(|it| (it[0].parse::<usize>().unwrap(), it[2].clone()));
        let mut table = Table::new(json!({"fen": row[0], "record": true}));
        let mut counts_out = None;
        let ours = (1..).zip(row[1].split_whitespace()).find_map(|(ply, step)| {
            table.play(step);
            let quiet: u32 = table.fen().split(' ').nth(4).unwrap().parse().unwrap();
            counts_out = counts_out.or((quiet >= 100).then_some(ply));
            let repetition = table.run.inspect()["repetition"]["result"].take();
            repetition.as_str().map(|result| (ply, result.to_owned()))
        });
        let ours = counts_out.map(|ply| (ply, "1/2-1/2".to_owned())).or(ours);
        claims += usize::from(ours.is_some());
        assert_eq!(ours, theirs, "{game}");
    }
    assert_eq!(claims, 52);
    println!("Checked against real records: claims");
}
