//! Flattening JSON Schemas, and finding the paths that they mark.

use calzone_core::Code;
use calzone_core::schema::{flatten, paths};
use serde_json::json;

#[test]
fn references_are_written_out() {
    let schema = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "properties": { "to": { "description": "Who", "$ref": "#/$defs/person" }, "$ref": { "type": "string" } },
        "$defs": { "person": { "description": "A person", "properties": { "boss": { "$ref": "#/$defs/person" } } } },
    });
    let flat = json!({
        "properties": { "to": { "description": "Who", "properties": { "boss": {} } }, "$ref": { "type": "string" } },
    });
    assert_eq!(flatten(&schema).unwrap(), flat);
}

#[test]
fn paths_are_found_in_lists_and_branches_with_bounded_work() {
    let path = json!({ "type": "string", "format": "path" });
    let schema =
        json!({ "properties": { "in": { "items": { "anyOf": vec![path; 2000] } }, "name": { "type": "string" } } });
    assert_eq!(paths(&schema, &json!({ "in": ["/a", "/b"], "name": "/c" })).unwrap(), ["/a", "/b"].into());
    assert_eq!(paths(&schema, &json!({ "in": vec![0; 2000] })).unwrap_err().code, Code::Limit);
}

#[test]
fn a_schema_that_explodes_or_points_elsewhere_is_refused() {
    let mut doubling = json!({ "$ref": "#/$defs/0", "$defs": { "18": {} } });
    for level in 0..18 {
        let next = json!({ "$ref": format!("#/$defs/{}", level + 1) });
        doubling["$defs"][level.to_string()] = json!({ "allOf": [next, next] });
    }
    let nested = (0..20).fold(json!({}), |inner, _| json!({ "anyOf": [inner], "unevaluatedProperties": false }));
    assert_eq!(flatten(&nested).unwrap_err().code, Code::Limit);
    assert_eq!(flatten(&doubling).unwrap_err().code, Code::Limit);
    assert_eq!(flatten(&json!({ "$ref": "other.json" })).unwrap_err().code, Code::Invalid);
}
