//! The fields in which two JSON values differ.

use serde_json::Value;

/// One field that differs. `None` is a field that one side lacks.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Difference<'a> {
    /// Such as `units[2].hp`. Empty for the value itself.
    pub path: String,
    /// Its value on the one side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<&'a Value>,
    /// Its value on the other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<&'a Value>,
}

impl std::fmt::Display for Difference<'_> {
    /// `path: left -> right`, with long values cut short.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let show = |value: Option<&Value>| match value.map(Value::to_string) {
            Some(text) if text.chars().count() > 100 => format!("{text:.100}…"),
            Some(text) => text,
            None => "absent".to_owned(),
        };
        let path = if self.path.is_empty() { "(all of it)" } else { &self.path };
        write!(f, "{path:.200}: {} -> {}", show(self.left), show(self.right))
    }
}

/// A [`Difference`] that owns its values.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Such as `units[2].hp`. Empty for the value itself.
    pub path: String,
    /// Its value on the one side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<Value>,
    /// Its value on the other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<Value>,
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let left = self.left.as_ref();
        let right = self.right.as_ref();
        Difference { path: self.path.clone(), left, right }.fmt(f)
    }
}

/// [`differences`] that outlive the two values.
pub fn changes(left: &Value, right: &Value) -> Vec<Change> {
    let owned = |it: Difference<'_>| Change {
        path: it.path,
        left: it.left.cloned(),
        right: it.right.cloned(),
    };
    differences(left, right).into_iter().map(owned).collect()
}

/// Every difference, at the deepest path that both sides share, in the order of `left`.
pub fn differences<'a>(left: &'a Value, right: &'a Value) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    compare(String::new(), Some(left), Some(right), &mut found);
    found
}

fn compare<'a>(
    path: String,
    left: Option<&'a Value>,
    right: Option<&'a Value>,
    found: &mut Vec<Difference<'a>>,
) {
    match (left, right) {
        _ if left == right => {}
        (Some(Value::Object(left)), Some(Value::Object(right))) => {
            for key in left.keys().chain(right.keys().filter(|key| !left.contains_key(*key))) {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                compare(path, left.get(key), right.get(key), found);
            }
        }
        (Some(Value::Array(left)), Some(Value::Array(right))) => {
            for index in 0..left.len().max(right.len()) {
                compare(format!("{path}[{index}]"), left.get(index), right.get(index), found);
            }
        }
        _ => found.push(Difference { path, left, right }),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn differences_are_named_by_path() {
        let left = json!({"gold": 3, "units": [{"hp": 5}, {"hp": 6}], "old": 1});
        let right = json!({"units": [{"hp": 5}, {"hp": 7}, 0], "gold": 3, "new": 1});
        let paths: Vec<_> = differences(&left, &right).into_iter().map(|each| each.path).collect();
        assert_eq!(paths, ["units[1].hp", "units[2]", "old", "new"]);
    }
}
