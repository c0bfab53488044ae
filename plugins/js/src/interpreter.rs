//! Runs a script, and feeds it the results of its calls until it is done.

use std::path::Path;
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::error::EngineError;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsError, JsResult, JsString, JsValue, Source, js_string};
use calzone_plugin::bindings::calls::{self, Settled};
use calzone_plugin::bindings::types::FailureKind;

use crate::hooks::Hooks;
use crate::patches::{self, text};
use crate::rewrite::{self, Rewriter, Script};
use crate::{errors, library};

/// JavaScript functions may call each other this deep. Node allows about as much.
const CALL_DEPTH: usize = 10_000;
/// Those calls may hold this many values at once.
const STACK_VALUES: usize = 1 << 20;

pub struct Interpreter {
    context: Context,
    hooks: Rc<Hooks>,
    rewriter: Rewriter,
    /// This counts the scripts that have begun.
    scripts: usize,
}

impl Interpreter {
    pub fn new() -> JsResult<Self> {
        let hooks = Rc::new(Hooks::default());
        let mut context = Context::builder().host_hooks(hooks.clone()).build()?;
        let limits = context.runtime_limits_mut();
        limits.set_recursion_limit(CALL_DEPTH);
        limits.set_stack_size_limit(STACK_VALUES);
        limits.set_backtrace_limit(errors::TRACED_CALLS);
        errors::install(&mut context)?;
        patches::install(&mut context)?;
        rewrite::install(&mut context)?;
        library::install(&mut context)?;
        Ok(Self { context, hooks, rewriter: Rewriter::default(), scripts: 0 })
    }

    /// Runs a script, and returns its value as text, or else what it threw.
    pub fn eval(&mut self, code: &str) -> Result<String, String> {
        let script = self.rewriter.rewrite(code)?;
        self.scripts += 1;
        let value = self.run(&script).and_then(|value| self.show(value));
        value.map_err(|error| self.explain(error))
    }

    fn run(&mut self, script: &Script) -> JsResult<JsValue> {
        self.hooks.unhandled.take();
        library::begin_script(&mut self.context)?;
        self.calls("begin", &[])?;

        let name = errors::script_name(self.scripts);
        let source = |code| Source::from_bytes(code).with_path(Path::new(&name));
        if !script.hoisted.is_empty() {
            self.context.eval(source(&script.hoisted))?;
        }
        let body = self.context.eval(source(&script.body))?.to_object(&mut self.context)?;
        let end = body.call(&JsValue::undefined(), &[], &mut self.context)?;
        let end = JsPromise::from_object(end.to_object(&mut self.context)?)?;
        loop {
            self.context.run_jobs()?;
            let (pending, failed) = match end.state() {
                PromiseState::Pending => (true, false),
                state => (false, matches!(state, PromiseState::Rejected(_))),
            };
            if !pending && !self.calls("isBusy", &[failed.into()])?.to_boolean() {
                break;
            }
            if self.calls("runTimer", &[])?.to_boolean() {
                continue;
            }
            match calls::next() {
                Some(settled) => self.deliver(settled)?,
                None => break,
            }
        }
        self.report_unhandled(&end)?;
        match end.state() {
            PromiseState::Fulfilled(value) => Ok(value),
            PromiseState::Rejected(reason) => Err(JsError::from_opaque(reason)),
            PromiseState::Pending => {
                Err(JsError::from_opaque(js_string!("The script awaits a promise that nothing will settle.").into()))
            }
        }
    }

    fn deliver(&mut self, Settled { call, outcome }: Settled) -> JsResult<()> {
        let (text, code) = match outcome {
            Ok(output) => (JsString::from(output.json), JsValue::undefined()),
            Err(failure) => (failure.message.into(), JsString::from(code(failure.kind)).into()),
        };
        self.calls("settle", &[call.into(), text.into(), code])?;
        Ok(())
    }

    fn report_unhandled(&mut self, end: &JsPromise) -> JsResult<()> {
        for promise in self.hooks.unhandled.take() {
            let promise = promise.upcast();
            if JsValue::from(promise.clone()) != JsValue::from(end.clone())
                && let PromiseState::Rejected(reason) = JsPromise::from_object(promise)?.state()
            {
                calls::log(&format!("Unhandled rejection: {}", self.show_thrown(reason)?));
            }
        }
        Ok(())
    }

    fn show(&mut self, mut value: JsValue) -> JsResult<String> {
        if value.is_undefined() {
            return Ok(String::new());
        }
        if value.is_object() || value.is_symbol() {
            value = library::call("printing", "show", &JsValue::undefined(), &[value], &mut self.context)?;
        }
        text::of(&value, &mut self.context)
    }

    fn show_thrown(&mut self, thrown: JsValue) -> JsResult<String> {
        let place = errors::place(&thrown, self.scripts, &mut self.context)?;
        Ok(self.show(thrown)? + &place)
    }

    fn explain(&mut self, error: JsError) -> String {
        if let Some(EngineError::RuntimeLimit(_)) = error.as_engine() {
            return format!("The script overflowed its stack: the limit is {CALL_DEPTH} calls deep.");
        }
        let plain = error.to_string();
        let shown = error.into_opaque(&mut self.context).and_then(|thrown| self.show_thrown(thrown));
        shown.ok().filter(|text| !text.is_empty()).unwrap_or(plain)
    }

    /// Calls a function of `calls.js`. Until a script has used that file, this returns undefined and loads nothing.
    fn calls(&mut self, name: &str, arguments: &[JsValue]) -> JsResult<JsValue> {
        match library::is_loaded("calls", &self.context) {
            true => library::call("calls", name, &JsValue::undefined(), arguments, &mut self.context),
            false => Ok(JsValue::undefined()),
        }
    }
}

/// Returns the `code` of the error that a failed call throws.
fn code(kind: FailureKind) -> &'static str {
    match kind {
        FailureKind::Invalid => "invalid",
        FailureKind::NotFound => "not-found",
        FailureKind::Denied => "denied",
        FailureKind::Rejected => "rejected",
        FailureKind::Conflict => "conflict",
        FailureKind::Limit => "limit",
        FailureKind::OutcomeUnknown => "outcome-unknown",
        FailureKind::Failed => "failed",
    }
}
