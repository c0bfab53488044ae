//! Converts between JSON and component values, in the forms that [`schema`](super::schema) describes.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use calzone_core::limits;
use serde_json::{Value, json};
use wasmtime::component::{Type, Val};

use super::snake;

pub struct Lowering {
    pub bytes_left: usize,
}

impl Lowering {
    /// An error's text completes a sentence that starts with "The argument".
    pub fn value(&mut self, ty: &Type, json: &Value) -> Result<Val, String> {
        let unfit = || "doesn't fit its type".to_owned();
        let text = || json.as_str().ok_or_else(unfit);
        let items = || json.as_array().ok_or_else(unfit);
        Ok(match ty {
            Type::Bool => Val::Bool(json.as_bool().ok_or_else(unfit)?),
            Type::U8 => Val::U8(whole(json)?),
            Type::U16 => Val::U16(whole(json)?),
            Type::U32 => Val::U32(whole(json)?),
            Type::U64 => Val::U64(whole(json)?),
            Type::S8 => Val::S8(whole(json)?),
            Type::S16 => Val::S16(whole(json)?),
            Type::S32 => Val::S32(whole(json)?),
            Type::S64 => Val::S64(whole(json)?),
            Type::Float32 => match json.as_f64().ok_or_else(unfit)? as f32 {
                number if number.is_finite() => Val::Float32(number),
                _ => return Err("has a number that is out of range".to_owned()),
            },
            Type::Float64 => Val::Float64(json.as_f64().ok_or_else(unfit)?),
            Type::Char => Val::Char(text()?.parse().map_err(|_| unfit())?),
            Type::String => Val::String(text()?.to_owned()),
            Type::List(list) if list.ty() == Type::U8 => self.bytes(text()?)?,
            Type::List(list) => {
                Val::List(items()?.iter().map(|item| self.value(&list.ty(), item)).collect::<Result<_, _>>()?)
            }
            Type::Tuple(tuple) => Val::Tuple(
                tuple.types().zip(items()?).map(|(ty, item)| self.value(&ty, item)).collect::<Result<_, _>>()?,
            ),
            Type::Record(record) => {
                let fields =
                    record.fields().map(|it| Ok((it.name.to_owned(), self.value(&it.ty, &json[snake(it.name)])?)));
                Val::Record(fields.collect::<Result<_, String>>()?)
            }
            Type::Variant(variant) => {
                let case = variant.cases().find(|case| json["tag"] == case.name).ok_or_else(unfit)?;
                Val::Variant(case.name.to_owned(), self.inner(case.ty, &json["val"])?)
            }
            Type::Result(result) if json["tag"] == "ok" => Val::Result(Ok(self.inner(result.ok(), &json["val"])?)),
            Type::Result(result) => Val::Result(Err(self.inner(result.err(), &json["val"])?)),
            Type::Enum(_) => Val::Enum(text()?.to_owned()),
            Type::Flags(_) => Val::Flags(items()?.iter().filter_map(Value::as_str).map(str::to_owned).collect()),
            Type::Option(option) => Val::Option(self.inner((!json.is_null()).then(|| option.ty()), json)?),
            _ => return Err(unfit()),
        })
    }

    fn inner(&mut self, ty: Option<Type>, json: &Value) -> Result<Option<Box<Val>>, String> {
        ty.map(|ty| self.value(&ty, json).map(Box::new)).transpose()
    }

    fn bytes(&mut self, base64: &str) -> Result<Val, String> {
        let compact: String = base64.split_ascii_whitespace().collect();
        let bytes =
            STANDARD_NO_PAD.decode(compact.trim_end_matches('=')).map_err(|_| "has bytes that are not base64")?;
        let left = self.bytes_left.checked_sub(bytes.len());
        self.bytes_left = left.ok_or_else(|| format!("has bytes over the limit of {}", limits::REFLECTED_BYTES))?;
        Ok(Val::List(bytes.into_iter().map(Val::U8).collect()))
    }
}

/// JSON Schema counts `2.0` as an integer too.
fn whole<T: TryFrom<i128>>(json: &Value) -> Result<T, String> {
    let number = json
        .as_number()
        .and_then(|it| it.as_i128().or(it.as_f64().filter(|it| it.fract() == 0.0).map(|it| it as i128)));
    number
        .and_then(|number| number.try_into().ok())
        .ok_or_else(|| "has a number that is not whole or out of range".to_owned())
}

/// A number that is not finite becomes null.
pub fn to_json(ty: &Type, value: Val) -> Value {
    let tagged = |tag: &str, ty: Option<Type>, value: Option<Box<Val>>| match ty.zip(value) {
        Some((ty, value)) => json!({ "tag": tag, "val": to_json(&ty, *value) }),
        None => json!({ "tag": tag }),
    };
    match (ty, value) {
        (_, Val::Bool(it)) => it.into(),
        (_, Val::U8(it)) => it.into(),
        (_, Val::U16(it)) => it.into(),
        (_, Val::U32(it)) => it.into(),
        (_, Val::U64(it)) => it.into(),
        (_, Val::S8(it)) => it.into(),
        (_, Val::S16(it)) => it.into(),
        (_, Val::S32(it)) => it.into(),
        (_, Val::S64(it)) => it.into(),
        // Go through the shortest decimal spelling, so that 0.1 doesn't become 0.10000000149.
        (_, Val::Float32(it)) => it.to_string().parse::<f64>().ok().into(),
        (_, Val::Float64(it)) => it.into(),
        (_, Val::Char(it)) => it.to_string().into(),
        (_, Val::String(it) | Val::Enum(it)) => it.into(),
        (_, Val::Flags(names)) => names.into(),
        (Type::List(list), Val::List(items)) if list.ty() == Type::U8 => {
            let bytes: Vec<u8> =
                items.iter().filter_map(|item| if let Val::U8(byte) = item { Some(*byte) } else { None }).collect();
            STANDARD.encode(bytes).into()
        }
        (Type::List(list), Val::List(items)) => items.into_iter().map(|item| to_json(&list.ty(), item)).collect(),
        (Type::Tuple(tuple), Val::Tuple(items)) => {
            tuple.types().zip(items).map(|(ty, item)| to_json(&ty, item)).collect()
        }
        (Type::Record(record), Val::Record(fields)) => {
            let pairs = record.fields().zip(fields);
            pairs.map(|(field, (_, value))| (snake(field.name), to_json(&field.ty, value))).collect()
        }
        (Type::Variant(variant), Val::Variant(tag, value)) => {
            tagged(&tag, variant.cases().find(|case| case.name == tag).and_then(|case| case.ty), value)
        }
        (Type::Result(result), Val::Result(Ok(value))) => tagged("ok", result.ok(), value),
        (Type::Result(result), Val::Result(Err(value))) => tagged("err", result.err(), value),
        (Type::Option(option), Val::Option(Some(value))) => to_json(&option.ty(), *value),
        _ => Value::Null,
    }
}
