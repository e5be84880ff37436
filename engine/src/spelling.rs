//! Suggestions for a misspelt name.

/// The valid word nearest to `word`, if one is near enough to be a likely typo.
pub fn nearest<'a>(word: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if word.len() > crate::limits::NAME_BYTES {
        return None;
    }
    let word = word.to_lowercase();
    let (distance, best) =
        valid.into_iter().map(|each| (strsim::osa_distance(&word, each), each)).min()?;
    (distance <= best.len().div_ceil(3)).then_some(best)
}

/// The end of a message about an unknown `word`: the nearest valid word, or else the choices.
pub fn hint<'a>(word: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 8;
    let valid: Vec<&str> = valid.into_iter().collect();
    match nearest(word, valid.iter().copied()) {
        Some(best) => format!("did you mean `{best}`?"),
        None if valid.is_empty() => "there are none".to_owned(),
        None if valid.len() <= SHOWN => format!("the choices are {}", valid.join(", ")),
        None => format!("the choices include {}", valid[..SHOWN].join(", ")),
    }
}

/// Shortens serde's message about an unknown field or variant: its list of valid names is replaced
/// by the one name that is nearest. Any other message is returned unchanged.
pub(crate) fn with_nearest(message: &str) -> String {
    let shortened = || {
        let (cause, listed) = message.rsplit_once("`, expected ")?;
        let (_, word) =
            cause.rsplit_once("unknown field `").or(cause.rsplit_once("unknown variant `"))?;
        let names = listed.lines().next()?.split('`').skip(1).step_by(2);
        Some(format!("{cause}`; did you mean `{}`?", nearest(word, names)?))
    };
    shortened().unwrap_or_else(|| message.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typo_gets_its_word_and_anything_else_gets_the_choices() {
        assert_eq!(hint("Xaingqi", ["autobattler", "xiangqi"]), "did you mean `xiangqi`?");
        assert_eq!(hint("go", ["duel", "xiangqi"]), "the choices are duel, xiangqi");
    }
}
