//! Boa sorts with Rust's own function, which panics if the comparisons contradict each other.
//! Scripts do that when they shuffle with `Math.random() - 0.5`, or subtract a `NaN`.

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, js_string};

use super::{key, replace};

pub fn install(context: &mut Context) -> JsResult<()> {
    let constructors = context.intrinsics().constructors();
    for prototype in [constructors.array().prototype(), constructors.typed_array().prototype()] {
        replace(&prototype, key("sort"), context, |original, this, arguments, context| {
            match this.as_object().zip(arguments.get_or_undefined(0).as_callable()) {
                Some((list, compare)) => sort(list, &compare, context),
                None => original.call(this, arguments, context),
            }
        })?;
        replace(&prototype, key("toSorted"), context, |original, this, arguments, context| {
            let Some(compare) = arguments.get_or_undefined(0).as_callable() else {
                return original.call(this, arguments, context);
            };
            let list = this.to_object(context)?;
            let copy = match JsArray::from_object(list.clone()) {
                Ok(array) => {
                    let items = (0..array.length(context)?).map(|index| array.get(index, context));
                    JsArray::from_iter(items.collect::<JsResult<Vec<_>>>()?, context).into()
                }
                Err(_) => list.get(js_string!("slice"), context)?.to_object(context)?.call(this, &[], context)?,
            };
            sort(copy.to_object(context)?, &compare, context)
        })?;
    }
    Ok(())
}

/// Undefined values go to the end, and holes after them.
fn sort(list: JsObject, compare: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    let length = list.get(js_string!("length"), context)?.to_length(context)?;
    let mut items = Vec::new();
    let mut undefined = Vec::new();
    for index in 0..length {
        match list.get(index, context)? {
            item if !item.is_undefined() => items.push(item),
            item if list.has_property(index, context)? => undefined.push(item),
            _ => {}
        }
    }
    merge_sort(&mut items, &mut Vec::new(), &mut |later, earlier| {
        let order = compare.call(&JsValue::undefined(), &[later.clone(), earlier.clone()], context)?;
        Ok(order.to_number(context)? < 0.0)
    })?;
    let mut sorted = items.into_iter().chain(undefined);
    for index in 0..length {
        match sorted.next() {
            Some(item) => list.set(index, item, true, context)?,
            None => list.delete_property_or_throw(index, context)?,
        };
    }
    Ok(list.into())
}

fn merge_sort(
    items: &mut [JsValue],
    spare: &mut Vec<JsValue>,
    goes_first: &mut dyn FnMut(&JsValue, &JsValue) -> JsResult<bool>,
) -> JsResult<()> {
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_sort(&mut items[..middle], spare, goes_first)?;
    merge_sort(&mut items[middle..], spare, goes_first)?;
    // This check lets a run that is already in order cost one comparison. For a few items it costs more than it saves.
    if middle > 4 && !goes_first(&items[middle], &items[middle - 1])? {
        return Ok(());
    }
    spare.extend(items[..middle].iter_mut().map(std::mem::take));
    let mut to = 0;
    let mut right = middle;
    for left in spare.drain(..) {
        while right < items.len() && goes_first(&items[right], &left)? {
            items.swap(to, right);
            to += 1;
            right += 1;
        }
        items[to] = left;
        to += 1;
    }
    Ok(())
}
