use std::collections::{BTreeMap, BTreeSet};

use reprise_journal::{Extras, PersonId, Place, Ranked};

use super::*;

#[test]
fn a_ranking_agrees_with_a_sorted_list() {
    let (_dir, mut journal) = journal();
    let names: Vec<String> = (0..3200).map(|number| format!("player {number}")).collect();
    let table = |names: &[String]| {
        sealed(header("game", &names.iter().map(|it| &**it).collect::<Vec<_>>(), 0), events(1))
    };
    import_new(&journal, &names.chunks(16).map(table).collect::<Vec<_>>());
    let persons: Vec<PersonId> =
        names.iter().map(|name| journal.person(name).unwrap().unwrap()).collect();

    let mut random = Seed([5; 32]).stream("ranking", 0);
    let mut orders = BTreeMap::new();
    let mut hidden = BTreeSet::new();
    for round in 0..8 {
        let mut extras = Extras::default();
        for _ in 0..1200 {
            let person = persons[random.below(3200) as usize];
            let order =
                (random.below(8) > 0).then(|| (random.below(500) as u16).to_be_bytes().to_vec());
            extras.places.push((
                b"all".into(),
                person,
                order.clone().map(|order| Place { order, value: vec![round] }),
            ));
            orders.insert(person, order);
        }
        for _ in 0..60 {
            let person = persons[random.below(400) as usize];
            let is_hidden = hidden.insert(person) || !hidden.remove(&person);
            extras.hidden.push((person, is_hidden));
        }
        journal.apply(extras).unwrap().unwrap();
        match round % 3 {
            0 => journal.compact().unwrap(),
            1 => journal = reopen(journal),
            _ => {}
        }

        let shown = orders.iter().filter(|(person, _)| !hidden.contains(*person));
        let mut sorted: Vec<_> = shown
            .filter_map(|(person, order)| Some([&order.clone()?[..], &person.0].concat()))
            .collect();
        sorted.sort();
        let ranking = journal.ranking(b"all");
        let members = |entries: Vec<Ranked>| {
            entries.iter().map(|it| it.place.member(it.person)).collect::<Vec<_>>()
        };
        assert_eq!(ranking.size().unwrap(), sorted.len() as u64);
        assert!(members(ranking.from(&[], usize::MAX).unwrap()) == sorted);
        for (place, member) in sorted.iter().enumerate().step_by(23) {
            assert_eq!(ranking.count_before(member).unwrap(), place as u64, "round {round}");
            let better = sorted.partition_point(|other| other[..2] < member[..2]);
            assert_eq!(ranking.count_before(&member[..2]).unwrap(), better as u64);
            assert_eq!(
                members(ranking.before(member, 3).unwrap()),
                sorted[place.saturating_sub(3)..place]
            );
        }
        assert_eq!(journal.ranking(b"al").size().unwrap(), 0);
    }
    journal.check(None).unwrap();
}
