//! Deleting from a Map or Set makes Boa move every later entry. While an iterator is open, it leaves a gap instead.
//! So a large one gets an iterator that only stays open, until there are enough gaps to be worth closing.

use boa_engine::builtins::map::ordered_map::OrderedMap;
use boa_engine::builtins::set::ordered_set::OrderedSet;
use boa_engine::object::builtins::{JsMap, JsSet, JsWeakMap};
use boa_engine::{Context, JsObject, JsResult, JsValue, js_string};

use super::{key, replace};

const LARGE: usize = 128;

/// This maps each collection to the iterator that is held open for it, if there is one.
struct Held(JsWeakMap);

pub fn install(context: &mut Context) -> JsResult<()> {
    let held = Held(JsWeakMap::new(context));
    context.insert_data(held);
    let constructors = context.intrinsics().constructors();
    for prototype in [constructors.map().prototype(), constructors.set().prototype()] {
        replace(&prototype, key("delete"), context, |original, this, arguments, context| {
            prepare(&this.to_object(context)?, context)?;
            original.call(this, arguments, context)
        })?;
        // Boa's own `clear` makes an open iterator miss what is added later.
        replace(&prototype, key("clear"), context, |original, this, _, context| {
            let collection = this.to_object(context)?;
            exhaust(&keys(&collection, context)?, context, |key| {
                collection.downcast_mut::<OrderedMap<JsValue>>().map(|mut map| map.remove(key));
                collection.downcast_mut::<OrderedSet>().map(|mut set| set.delete(key));
            })?;
            prepare(&collection, context)?;
            match count(&collection) {
                (_, 0) => original.call(this, &[], context),
                _ => Ok(JsValue::undefined()),
            }
        })?;
    }
    Ok(())
}

/// Returns how many entries the collection has, and how many gaps.
fn count(collection: &JsObject) -> (usize, usize) {
    let of_map = collection.downcast_ref::<OrderedMap<JsValue>>().map(|it| (it.len(), it.full_len() - it.len()));
    let of_set = || collection.downcast_ref::<OrderedSet>().map(|it| (it.len(), it.full_len() - it.len()));
    of_map.or_else(of_set).unwrap_or_default()
}

fn prepare(collection: &JsObject, context: &mut Context) -> JsResult<()> {
    let (entries, gaps) = count(collection);
    if entries + gaps < LARGE || (1..=entries / 2).contains(&gaps) {
        return Ok(());
    }
    let held = context.get_data::<Held>().expect("it was installed").0.clone();
    if held.has(collection, context)? {
        if gaps == 0 {
            return Ok(());
        }
        // The gaps stay while the script has an iterator open too.
        exhaust(&held.get(collection, context)?, context, |_| {})?;
        held.delete(collection, context)?;
    }
    if let (LARGE.., 0) = count(collection) {
        held.set(collection, keys(collection, context)?, context)?;
    }
    Ok(())
}

fn keys(collection: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    Ok(match JsSet::from_object(collection.clone()) {
        Ok(set) => set.values(context)?.into(),
        Err(map) => JsMap::from_object(map)?.keys(context)?.into(),
    })
}

/// Runs an iterator to its end, since nothing else closes it.
fn exhaust(iterator: &JsValue, context: &mut Context, each: impl Fn(&JsValue)) -> JsResult<()> {
    let next = iterator.to_object(context)?.get(js_string!("next"), context)?.to_object(context)?;
    loop {
        let step = next.call(iterator, &[], context)?.to_object(context)?;
        if step.get(js_string!("done"), context)?.to_boolean() {
            return Ok(());
        }
        each(&step.get(js_string!("value"), context)?);
    }
}
