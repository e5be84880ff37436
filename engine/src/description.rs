//! Effects as lines for people.

use serde_json::Value;

/// One effect in words.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// The line.
    pub text: String,
    /// The units or pieces in it, for a filter: each as `name`, or as `name#number`.
    pub units: Vec<String>,
}

impl Description {
    /// A line, and the units in it.
    pub fn new(text: String, units: Vec<String>) -> Self {
        Self { text, units }
    }

    /// The default description of an effect: its `kind`, followed by its other fields. The units
    /// are taken from the fields `unit`, `target` and `piece`.
    pub fn plain(effect: &Value) -> Self {
        let Some(fields) = effect.as_object() else { return Self::new(word(effect), Vec::new()) };
        let others = fields.iter().filter(|(key, value)| *key != "kind" && !value.is_null());
        let others: Vec<_> =
            others.map(|(key, value)| format!("{key} {}", phrase(value))).collect();
        let parts = [fields.get("kind").map(word).unwrap_or_default(), others.join(", ")];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        let units = ["unit", "target", "piece"].iter().filter_map(|&key| fields.get(key));
        Self::new(parts.join(": "), units.map(word).collect())
    }

    /// Whether it is about a unit, given by its name, its number or both.
    pub fn involves(&self, unit: &str) -> bool {
        self.units.iter().any(|each| each == unit || each.split('#').any(|part| part == unit))
    }
}

/// A value as text without JSON's quotes and braces, such as `(x 4, y 0)` or `[a1, b2]`.
fn phrase(value: &Value) -> String {
    let list = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Array(items) => format!("[{}]", list(items.iter().map(phrase).collect())),
        Value::Object(fields) => {
            let each = fields.iter().map(|(key, value)| format!("{key} {}", phrase(value)));
            format!("({})", list(each.collect()))
        }
        _ => word(value),
    }
}

/// A value without the quotes of a string.
pub fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn nested_fields_are_words_too() {
        let effect =
            json!({"kind": "push", "to": {"x": 4, "y": 0}, "past": ["a", "b"], "by": null});
        assert_eq!(Description::plain(&effect).text, "push: to (x 4, y 0), past [a, b]");
    }
}
