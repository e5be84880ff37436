//! Choices as lines, a kind at a time.

use super::choices::Choice;

const WIDTH: usize = 80;
/// How many choices of a kind are listed when the person has asked for them.
pub(super) const SHORT: usize = 72;
/// How many choices of a kind are listed by default.
pub(super) const FEW: usize = 16;

/// The lines of the menu. A kind with more than `most` choices is shown as an outline of its fields' values.
pub(super) fn lines(choices: &[&Choice], most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let kinds: Vec<_> = choices.chunk_by(|left, right| left.kind == right.kind).collect();
    // Kinds without values share their lines.
    for group in
        kinds.chunk_by(|left, right| [left, right].iter().all(|it| it[0].values.is_empty()))
    {
        let group = group.concat();
        let first = group[0];
        let most = if first.values.len() > 1 { most } else { most.max(SHORT) };
        if group.len() > most && !first.values.is_empty() {
            lines.extend(outline(&group));
            continue;
        }
        if first.fields.len() > 1 {
            lines.push(format!("      {}", form(first)));
        }
        lines.extend(columns(&group));
    }
    lines
}

/// Such as `place CARD X Y`.
fn form(choice: &Choice) -> String {
    format!("{} {}", choice.kind, choice.fields.join(" ").to_uppercase()).trim_end().to_owned()
}

fn columns(choices: &[&Choice]) -> Vec<String> {
    let cells: Vec<_> = choices.iter().map(|it| format!("{:>4}) {it}", it.number)).collect();
    let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0) + 1;
    let row = |cells: &[String]| cells.iter().map(|it| format!("{it:width$}")).collect::<String>();
    cells.chunks((WIDTH / width).max(1)).map(|cells| row(cells).trim_end().to_owned()).collect()
}

/// The form of a kind, and the values that each of its fields takes.
fn outline(choices: &[&Choice]) -> Vec<String> {
    let first = choices[0];
    let last = choices[choices.len() - 1];
    let mut lines =
        vec![format!("{:>4}–{}) {}, such as `{first}`", first.number, last.number, form(first),)];
    for place in 0..first.values.len() {
        let mut values: Vec<_> = choices.iter().filter_map(|it| it.values.get(place)).collect();
        values.sort_by_key(|&value| (value.parse::<i64>().ok(), value));
        values.dedup();
        let name = first.fields.get(place).map_or("one of".to_owned(), |it| it.to_uppercase());
        let mut line = format!("       {name}:");
        for value in values.iter().take(2 * SHORT) {
            if line.chars().count() + value.chars().count() >= WIDTH {
                lines.push(std::mem::replace(&mut line, " ".repeat(8)));
            }
            line += &format!(" {value}");
        }
        lines.push(line + if values.len() > 2 * SHORT { " …" } else { "" });
    }
    lines
}
