//! Converts WIT types to JSON Schema. An error says why a function with that type is skipped.

use calzone_core::limits;
use serde_json::{Map, Value, json};
use wasmtime::component::Type;
use wasmtime::component::types::ComponentFunc;

use super::snake;

type Schema = Result<Value, &'static str>;

/// A variant takes three levels of a schema, and the schema lies three levels down in a description.
const DEEPEST: usize = (limits::JSON_DEPTH - 8) / 4;
/// Without this limit, a few types that each use the previous one twice would expand to gigabytes.
const MOST_TYPES: usize = 20_000;

#[derive(Default)]
pub struct Schemas {
    visited: usize,
}

impl Schemas {
    pub fn of_function(&mut self, function: &ComponentFunc) -> Schema {
        function.results().try_for_each(|result| self.of(&result, 0).map(drop))?;
        self.object(function.params(), 0)
    }

    fn object<'a>(&mut self, fields: impl Iterator<Item = (&'a str, Type)>, depth: usize) -> Schema {
        let mut properties = Map::new();
        let mut required = Vec::new();
        for (name, ty) in fields {
            properties.insert(snake(name), self.of(&ty, depth + 1)?);
            required.extend((!matches!(ty, Type::Option(_))).then(|| snake(name)));
        }
        Ok(json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false }))
    }

    fn tagged<'a>(&mut self, cases: impl Iterator<Item = (&'a str, Option<Type>)>, depth: usize) -> Schema {
        let case = |(tag, ty): (&str, Option<Type>)| -> Schema {
            let mut schema = self.object(ty.map(|ty| ("val", ty)).into_iter(), depth)?;
            schema["properties"]["tag"] = json!({ "type": "string", "enum": [tag] });
            schema["required"].as_array_mut().into_iter().for_each(|required| required.insert(0, "tag".into()));
            Ok(schema)
        };
        Ok(json!({ "anyOf": cases.map(case).collect::<Result<Vec<_>, _>>()? }))
    }

    fn of(&mut self, ty: &Type, depth: usize) -> Schema {
        self.visited += 1;
        if depth > DEEPEST || self.visited > MOST_TYPES {
            return Err("its types are too large or too deeply nested");
        }
        let integer = |least: i64, most: u64| json!({ "type": "integer", "minimum": least, "maximum": most });
        Ok(match ty {
            Type::Bool => json!({ "type": "boolean" }),
            Type::U8 => integer(0, u8::MAX.into()),
            Type::U16 => integer(0, u16::MAX.into()),
            Type::U32 => integer(0, u32::MAX.into()),
            Type::U64 => integer(0, u64::MAX),
            Type::S8 => integer(i8::MIN.into(), i8::MAX as u64),
            Type::S16 => integer(i16::MIN.into(), i16::MAX as u64),
            Type::S32 => integer(i32::MIN.into(), i32::MAX as u64),
            Type::S64 => integer(i64::MIN, i64::MAX as u64),
            Type::Float32 | Type::Float64 => json!({ "type": "number" }),
            Type::Char => json!({ "type": "string", "minLength": 1, "maxLength": 1 }),
            Type::String => json!({ "type": "string" }),
            Type::List(list) if list.ty() == Type::U8 => json!({ "type": "string", "description": "Bytes, as base64" }),
            Type::List(list) => json!({ "type": "array", "items": self.of(&list.ty(), depth + 1)? }),
            Type::Record(record) => self.object(record.fields().map(|field| (field.name, field.ty)), depth)?,
            Type::Tuple(tuple) => {
                let items = tuple.types().map(|ty| self.of(&ty, depth + 1)).collect::<Result<Vec<_>, _>>()?;
                // Some providers refuse an array without `items`.
                json!({ "type": "array", "minItems": items.len(), "maxItems": items.len(), "prefixItems": items, "items": {} })
            }
            Type::Variant(variant) => self.tagged(variant.cases().map(|case| (case.name, case.ty)), depth)?,
            Type::Result(result) => self.tagged([("ok", result.ok()), ("err", result.err())].into_iter(), depth)?,
            Type::Enum(cases) => self.names(cases.names()),
            Type::Flags(flags) => json!({ "type": "array", "items": self.names(flags.names()), "uniqueItems": true }),
            Type::Option(option) => json!({ "anyOf": [self.of(&option.ty(), depth + 1)?, { "type": "null" }] }),
            Type::Own(_) | Type::Borrow(_) => {
                return Err("it takes or returns a resource, which can't outlive one call");
            }
            Type::Map(_) | Type::FixedLengthList(_) | Type::Future(_) | Type::Stream(_) | Type::ErrorContext => {
                return Err("it uses a type that WASI 0.2 doesn't have");
            }
        })
    }

    fn names<'a>(&mut self, names: impl ExactSizeIterator<Item = &'a str>) -> Value {
        self.visited += names.len();
        json!({ "type": "string", "enum": names.collect::<Vec<_>>() })
    }
}
