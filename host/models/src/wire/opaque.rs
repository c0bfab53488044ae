//! A provider's own item repeats the text or the arguments that the journal holds beside it. So it is
//! stored with a gap in their place, and filled in again when it goes back.

use serde_json::{Value, json};

const GAP: &str = "$gap";

pub fn with_gaps(item: &Value, known: &Value) -> Value {
    match item {
        _ if item == known && known != "" => json!({ GAP: "value" }),
        Value::String(text)
            if known.is_object() && serde_json::from_str::<Value>(text).is_ok_and(|it| it == *known) =>
        {
            json!({ GAP: "json" })
        }
        Value::Array(items) => items.iter().map(|it| with_gaps(it, known)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), with_gaps(it, known))).collect(),
        _ => item.clone(),
    }
}

pub fn filled(item: &Value, known: &Value) -> Value {
    match item {
        Value::Object(_) if item[GAP] == "value" => known.clone(),
        Value::Object(_) if item[GAP] == "json" => known.to_string().into(),
        Value::Array(items) => items.iter().map(|it| filled(it, known)).collect(),
        Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), filled(it, known))).collect(),
        _ => item.clone(),
    }
}

#[test]
fn an_item_comes_back_whole_and_is_stored_without_what_is_known() {
    for (item, known) in [
        (json!({ "thinking": "unique", "signature": "s" }), json!("unique")),
        (json!({ "functionCall": { "args": { "a": "unique" } }, "thoughtSignature": "s" }), json!({ "a": "unique" })),
        (json!({ "id": "fc_1", "arguments": r#"{"a":"unique"}"# }), json!({ "a": "unique" })),
    ] {
        let stored = with_gaps(&item, &known);
        assert!(!stored.to_string().contains("unique"), "{stored}");
        assert_eq!(filled(&stored, &known), item);
    }
}
