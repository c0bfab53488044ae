//! What Boa and the prelude get from the host: calls, the log and the time zone.

use std::cell::RefCell;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::HostHooks;
use boa_engine::object::ObjectInitializer;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, js_string};
use calzone_plugin::bindings::calls;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// The object that the prelude is given. Scripts never see it.
pub fn natives(context: &mut Context) -> JsObject {
    ObjectInitializer::new(context)
        .function(NativeFunction::from_fn_ptr(start), js_string!("start"), 2)
        .function(NativeFunction::from_fn_ptr(log), js_string!("log"), 1)
        .build()
}

fn start(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let tool = text(arguments.get_or_undefined(0), context)?;
    let json = text(arguments.get_or_undefined(1), context)?;
    Ok(calls::start(&tool, &json).into())
}

fn log(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    calls::log(&text(arguments.get_or_undefined(0), context)?);
    Ok(JsValue::undefined())
}

pub fn text(value: &JsValue, context: &mut Context) -> JsResult<String> {
    Ok(value.to_string(context)?.to_std_string_lossy())
}

/// Gives `Date` the user's time zone, and remembers failures that no script code looked at.
#[derive(Default)]
pub struct Hooks {
    zone: std::cell::OnceCell<TimeZone>,
    pub unhandled: RefCell<Vec<JsObject<Promise>>>,
}

impl HostHooks for Hooks {
    fn local_timezone_offset_seconds(&self, unix_seconds: i64) -> i32 {
        // The rules are bundled, so they are pinned with this component and replay alike.
        let named = || TimeZone::get(&calls::get_setting().time_zone).unwrap_or(TimeZone::UTC);
        let zone = self.zone.get_or_init(named);
        Timestamp::from_second(unix_seconds).map_or(0, |at| zone.to_offset(at).seconds())
    }

    fn promise_rejection_tracker(&self, promise: &JsObject<Promise>, operation: OperationType, _: &mut Context) {
        let mut unhandled = self.unhandled.borrow_mut();
        match operation {
            OperationType::Reject => unhandled.push(promise.clone()),
            OperationType::Handle => unhandled.retain(|other| other != promise),
        }
    }
}
