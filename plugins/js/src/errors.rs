//! Says where in a script an error arose.

use boa_engine::{Context, JsResult, JsValue, NativeFunction, js_string};

use crate::patches::{replace_getter, text};

/// An error remembers this many calls.
pub const TRACED_CALLS: usize = 12;
const SHOWN_LINES: usize = 4;

/// Returns the name that Boa's traces use for the script with this number.
pub fn script_name(number: usize) -> String {
    format!("script{number}")
}

/// As in Node, `stack` begins with the error itself.
pub fn install(context: &mut Context) -> JsResult<()> {
    let error = context.intrinsics().constructors().error().clone();
    // Error classes call Node's `captureStackTrace`. It does nothing here, since every error has its stack already.
    let nothing = NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined())).to_js_function(context.realm());
    error.constructor().set(js_string!("captureStackTrace"), nothing, true, context)?;
    let prototype = error.prototype();
    replace_getter(&prototype, "stack", context, |original, this, _, context| {
        let calls = original.call(this, &[], context)?;
        if calls.is_undefined() {
            return Ok(calls);
        }
        let error = this.to_string(context)?;
        let calls = calls.to_string(context)?;
        Ok(js_string!(&error, &js_string!("\n"), &calls.trim_end()).into())
    })
}

/// Returns a text like ` (line 3, called from line 8)`, or an empty one if the thrown value is not an error.
pub fn place(thrown: &JsValue, script: usize, context: &mut Context) -> JsResult<String> {
    let Some(error) = thrown.as_object() else {
        return Ok(String::new());
    };
    let stack = text::of(&error.get(js_string!("stack"), context)?, context)?;
    let line_of = |call: &str| {
        let (_, position) = call.strip_prefix("    at ")?.rsplit_once(" (script")?;
        let (number, position) = position.split_once(':')?;
        let line: usize = position.split(':').next()?.parse().ok()?;
        Some(format!("line {line}{}", if number.parse() == Ok(script) { "" } else { " of an earlier script" }))
    };
    let mut lines: Vec<String> = stack.lines().filter_map(line_of).collect();
    lines.dedup();
    lines.truncate(SHOWN_LINES);
    Ok(if lines.is_empty() { String::new() } else { format!(" ({})", lines.join(", called from ")) })
}
