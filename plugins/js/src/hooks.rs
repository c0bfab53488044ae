//! What Boa asks of its host.

use std::cell::RefCell;
use std::sync::LazyLock;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::HostHooks;
use boa_engine::{Context, JsObject};
use calzone_plugin::bindings::calls;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// The time zone rules are bundled, so they are pinned with this component and are the same in a replay.
static ZONE: LazyLock<TimeZone> =
    LazyLock::new(|| TimeZone::get(&calls::get_setting().time_zone).unwrap_or(TimeZone::UTC));

/// Gives `Date` the user's time zone, and remembers failures that no script code looked at.
#[derive(Default)]
pub struct Hooks {
    pub unhandled: RefCell<Vec<JsObject<Promise>>>,
}

impl HostHooks for Hooks {
    fn local_timezone_offset_seconds(&self, unix_seconds: i64) -> i32 {
        offset_at(unix_seconds)
    }

    fn promise_rejection_tracker(&self, promise: &JsObject<Promise>, operation: OperationType, _: &mut Context) {
        let mut unhandled = self.unhandled.borrow_mut();
        match operation {
            OperationType::Reject => unhandled.push(promise.clone()),
            OperationType::Handle => unhandled.retain(|other| other != promise),
        }
    }
}

/// Returns the offset of the user's time zone at that time, in seconds east of UTC.
pub fn offset_at(unix_seconds: i64) -> i32 {
    ZONE.to_offset(nearest(unix_seconds)).seconds()
}

/// Returns the nearest time that `jiff` can hold, since a `Date` may lie beyond the years that it knows.
pub fn nearest(unix_seconds: i64) -> Timestamp {
    Timestamp::from_second(unix_seconds).unwrap_or(if unix_seconds < 0 { Timestamp::MIN } else { Timestamp::MAX })
}
