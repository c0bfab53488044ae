//! The JavaScript interpreter behind `eval`: Boa, as a guest like any other.
//!
//! One [`Interpreter`] lives as long as the instance, so globals last from script to script.
//! [`rewrite`] turns a script into what Boa can run with top-level `await`. [`patches`] replaces the
//! built-ins that are wrong or don't scale in Boa. [`library`] holds what Boa lacks, from `tools`
//! and `console` to `Intl`, and loads each part when a script first touches it.

mod errors;
mod hooks;
mod interpreter;
mod library;
mod patches;
mod rewrite;

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use calzone_plugin::bindings::interpreter_world::exports::calzone::plugin::interpreter::Guest;
use calzone_plugin::bindings::interpreter_world::{self, export_interpreter_world};
use calzone_plugin::bindings::types::{Failure, FailureKind};

use crate::interpreter::Interpreter;

thread_local! {
    // The interpreter is never dropped, since the host discards the whole instance.
    static INTERPRETER: ManuallyDrop<RefCell<Interpreter>> =
        ManuallyDrop::new(RefCell::new(Interpreter::new().expect("the built-ins can be replaced")));
}

struct Component;

impl Guest for Component {
    fn eval(code: String) -> Result<String, Failure> {
        let value = INTERPRETER.with(|interpreter| interpreter.borrow_mut().eval(&code));
        value.map_err(|message| Failure { kind: FailureKind::Failed, message })
    }
}

export_interpreter_world!(Component with_types_in interpreter_world);
