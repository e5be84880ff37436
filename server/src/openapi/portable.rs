//! Rewrites the OpenAPI document in the forms that client generators understand.
//!
//! schemars uses all of JSON Schema, and generators know only a part of it. This visits every schema, so a
//! new route needs no care of its own.

use schemars::Schema;
use schemars::transform::{RecursiveTransform, ReplaceBoolSchemas, Transform};
use serde_json::{Map, Value, json};

pub(super) fn rewrite(document: &mut Value) {
    if let Some(Value::Object(named)) = document.pointer_mut("/components/schemas") {
        name_variants(named);
        named.values_mut().for_each(rewrite_schema);
    }
    rewrite_paths(&mut document["paths"]);
}

/// Gives each variant of a tagged enum a schema of its own, such as `FeedEntryRun`. Generators would number
/// the variants, and openapi-python-client drops one that extends another schema.
fn name_variants(named: &mut Map<String, Value>) {
    let mut variants = Map::new();
    for (name, schema) in named.iter_mut() {
        let Some(Value::Array(choices)) = schema.get_mut("oneOf") else { continue };
        for choice in choices {
            let mut fields = choice["properties"].as_object().into_iter().flat_map(Map::values);
            let Some(tag) = fields.find_map(|field| field["const"].as_str()) else { continue };
            let variant = format!("{name}{}", tag.split('_').map(capitalized).collect::<String>());
            let reference = json!({"$ref": format!("#/components/schemas/{variant}")});
            variants.insert(variant, std::mem::replace(choice, reference));
        }
    }
    named.extend(variants);
}

fn capitalized(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Finds the schemas of parameters, bodies and responses, each of which is under the key `schema`.
fn rewrite_paths(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(rewrite_paths),
        Value::Object(fields) => {
            for (key, field) in fields {
                match key.as_str() {
                    "schema" => rewrite_schema(field),
                    "text/event-stream" => rewrite_stream(field),
                    _ => rewrite_paths(field),
                }
            }
        }
        _ => {}
    }
}

/// A generated client reads the whole body by `schema`, and a stream's body is text. The schema of one
/// event moves to an extension that is named after OpenAPI 3.2's `itemSchema`.
fn rewrite_stream(media: &mut Value) {
    let mut event = std::mem::replace(&mut media["schema"], json!({"type": "string"}));
    rewrite_schema(&mut event);
    media["x-itemSchema"] = event;
}

fn rewrite_schema(schema: &mut Value) {
    let Ok(schema) = <&mut Schema>::try_from(schema) else { return };
    let mut true_to_object = ReplaceBoolSchemas::default();
    true_to_object.skip_additional_properties = true;
    true_to_object.transform(schema);
    for rewrite in [constants_to_enum, remove_impossible_null, extension_to_all_of] {
        RecursiveTransform(rewrite).transform(schema);
    }
}

/// schemars writes an enum with documented variants as a `oneOf` of constants, of which a generator makes a
/// class for each. Here it becomes one `enum`, with the variants listed in its description.
fn constants_to_enum(schema: &mut Schema) {
    let Some(variants) = schema.get("oneOf").and_then(Value::as_array) else { return };
    let mut description =
        schema.get("description").and_then(Value::as_str).unwrap_or("").to_owned();
    description.push('\n');
    let mut names = Vec::new();
    for variant in variants {
        let Some(name) = variant["const"].as_str() else { return };
        if let Some(meaning) = variant["description"].as_str() {
            description += &format!("\n- `{name}`: {}", meaning.replace('\n', " "));
        }
        names.push(Value::from(name));
    }
    schema.remove("oneOf");
    schema.insert("description".into(), description.trim().into());
    schema.insert("type".into(), "string".into());
    schema.insert("enum".into(), names.into());
}

/// aide removes null from the `type` of an optional parameter, and leaves it in the `enum`.
fn remove_impossible_null(schema: &mut Schema) {
    if schema.get("type").is_some_and(|kind| kind == "string")
        && let Some(Value::Array(values)) = schema.get_mut("enum")
    {
        values.retain(|value| !value.is_null());
    }
}

/// Generators ignore `properties` that stand beside a `$ref`, and understand the same as an `allOf`.
fn extension_to_all_of(schema: &mut Schema) {
    if schema.get("properties").is_some()
        && let Some(base) = schema.remove("$ref")
    {
        *schema = schemars::json_schema!({"allOf": [{"$ref": base}, schema]});
    }
}
