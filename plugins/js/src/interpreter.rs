//! Runs a script, and feeds it the results of its calls until it is done.

use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::error::EngineError;
use boa_engine::object::builtins::{JsArray, JsPromise};
use boa_engine::{Context, JsError, JsObject, JsResult, JsString, JsValue, Source, js_string};
use calzone_plugin::bindings::calls::{self, Settled};
use calzone_plugin::bindings::types::FailureKind;

use crate::host::{self, Hooks};
use crate::rewrite::{Script, rewrite};

/// How deep JavaScript functions may call each other. Node allows about as much.
const CALL_DEPTH: usize = 10_000;
/// How many values those calls may hold at once.
const STACK_VALUES: usize = 1 << 20;

pub struct Interpreter {
    context: Context,
    hooks: Rc<Hooks>,
    /// The functions that `prelude.js` returns.
    prelude: JsObject,
}

impl Interpreter {
    pub fn new() -> JsResult<Self> {
        let hooks = Rc::new(Hooks::default());
        let mut context = Context::builder().host_hooks(hooks.clone()).build()?;
        let limits = context.runtime_limits_mut();
        limits.set_recursion_limit(CALL_DEPTH);
        limits.set_stack_size_limit(STACK_VALUES);
        limits.set_backtrace_limit(0);

        let natives = host::natives(&mut context).into();
        let source = concat!("(() => {", include_str!("prelude.js"), "return install})()");
        let install = context.eval(Source::from_bytes(source))?.to_object(&mut context)?;
        let prelude = install.call(&JsValue::undefined(), &[natives], &mut context)?;
        let prelude = prelude.to_object(&mut context)?;
        Ok(Self { context, hooks, prelude })
    }

    /// The script's value as text, or what it threw.
    pub fn eval(&mut self, code: &str) -> Result<String, String> {
        let script = rewrite(code)?;
        let value = self.run(&script).and_then(|value| self.show(value));
        value.map_err(|error| self.explain(error))
    }

    fn run(&mut self, script: &Script) -> JsResult<JsValue> {
        self.hooks.unhandled.take();
        let tools = calls::get_setting().tools;
        let tools = tools.iter().map(|name| JsString::from(&**name).into());
        let tools = JsArray::from_iter(tools, &mut self.context);
        self.prelude("begin", &[tools.into()])?;

        self.context.eval(Source::from_bytes(&script.hoisted))?;
        let end = self.context.eval(Source::from_bytes(&script.body))?;
        let end = JsPromise::from_object(end.to_object(&mut self.context)?)?;
        loop {
            self.context.run_jobs()?;
            let pending = end.state() == PromiseState::Pending;

            if !pending && !self.prelude("busy", &[])?.to_boolean() {
                break;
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
            Ok(output) => (output.json, JsValue::undefined()),
            Err(failure) => (failure.message, JsString::from(code(failure.kind)).into()),
        };
        self.prelude("settle", &[call.into(), JsString::from(&*text).into(), code])?;
        Ok(())
    }

    fn report_unhandled(&mut self, end: &JsPromise) -> JsResult<()> {
        for promise in self.hooks.unhandled.take() {
            let promise = promise.upcast();
            if JsValue::from(promise.clone()) != JsValue::from(end.clone())
                && let PromiseState::Rejected(reason) = JsPromise::from_object(promise)?.state()
            {
                calls::log(&format!("Unhandled rejection: {}", self.show(reason)?));
            }
        }
        Ok(())
    }

    fn show(&mut self, value: JsValue) -> JsResult<String> {
        if value.is_undefined() {
            return Ok(String::new());
        }
        let shown = self.prelude("show", &[value])?;
        host::text(&shown, &mut self.context)
    }

    fn explain(&mut self, error: JsError) -> String {
        if let Some(EngineError::RuntimeLimit(_)) = error.as_engine() {
            return format!("The script overflowed its stack: the limit is {CALL_DEPTH} calls deep.");
        }
        let plain = error.to_string();
        let shown = error.into_opaque(&mut self.context).and_then(|thrown| self.show(thrown));
        shown.ok().filter(|text| !text.is_empty()).unwrap_or(plain)
    }

    fn prelude(&mut self, name: &str, arguments: &[JsValue]) -> JsResult<JsValue> {
        let context = &mut self.context;
        let function = self.prelude.get(JsString::from(name), context)?.to_object(context)?;
        function.call(&JsValue::undefined(), arguments, context)
    }
}

/// The `code` of the error that a failed call throws.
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
