//! What a tool call in a fresh sandbox costs, beside a bare wasmtime instantiate-and-call of the same component.
//!
//! `cargo bench -p calzone-sandbox -- target/guests/wasm32-wasip2/release/probe.wasm`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use calzone_core::{Digest, limits};
use calzone_sandbox::guest::{Options, Runtime, ToolReach, compile_from_stdin};
use wasmtime::component::{Component, Linker, ResourceTable};
use wasmtime::{Config, Engine, PoolingAllocationConfig, Result, Store};
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

wasmtime::component::bindgen!({ path: "../../wit", world: "plugin-guest" });

const COMPILE: &str = "compile";
const TOOL: (&str, &str) = ("blind", r#"{"steps": [{"big": 1}]}"#);
const ROUNDS: usize = 20;
const CALLS_PER_ROUND: usize = 250;
const MOST: f64 = 3.0;

#[derive(Default)]
struct Bare(WasiCtx, ResourceTable);

impl WasiView for Bare {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.0, table: &mut self.1 }
    }
}

/// As fast as wasmtime goes: pooled, pre-linked, synchronous, and with no limit of any kind.
fn bare(bytes: &[u8]) -> Result<impl Fn() -> Result<String> + use<>> {
    let engine = Engine::new(Config::new().allocation_strategy(PoolingAllocationConfig::new()))?;
    let (component, mut linker) = (Component::new(&engine, bytes)?, Linker::new(&engine));
    linker.allow_shadowing(true).define_unknown_imports_as_traps(&component)?;
    wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
    let linked = PluginGuestPre::new(linker.instantiate_pre(&component)?)?;
    Ok(move || {
        let mut store = Store::new(&engine, Bare::default());
        Ok(linked.instantiate(&mut store)?.calzone_plugin_plugin().call_call_tool(&mut store, TOOL.0, TOOL.1)??.json)
    })
}

async fn compare(component: PathBuf) -> Result<f64> {
    let (bytes, cache) = (std::fs::read(component)?, tempfile::tempdir()?);
    let compiler = (std::env::current_exe()?, COMPILE);
    let runtime = Runtime::new(Options { cache: cache.path().to_owned(), compiler, cpu: limits::GUEST_CPU })?;
    let bare = bare(&bytes)?;
    let guest = runtime.load(Digest::of(&bytes), move || Ok(bytes)).await?;
    let (expected, mut theirs, mut ours) = (bare()?, Vec::new(), Vec::new());
    // In turns, so that whatever else the machine does falls on both.
    for _ in 0..ROUNDS {
        for _ in 0..CALLS_PER_ROUND {
            let began = Instant::now();
            assert_eq!(bare()?, expected);
            theirs.push(began.elapsed());
        }
        for _ in 0..CALLS_PER_ROUND {
            let began = Instant::now();
            assert_eq!(
                runtime.call_tool(&guest, TOOL.0.into(), TOOL.1.into(), ToolReach::default()).await.result()?.json,
                expected
            );
            ours.push(began.elapsed());
        }
    }
    let [theirs, ours] = [theirs, ours].map(|mut times: Vec<Duration>| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e6
    });
    println!(
        "Median of {} calls: bare wasmtime {theirs:.0} µs, Calzone's sandbox {ours:.0} µs, {:.2} times.",
        ROUNDS * CALLS_PER_ROUND,
        ours / theirs
    );
    Ok(ours / theirs)
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let ratio = match &arguments[..] {
        [mode, to] if mode == COMPILE => {
            return compile_from_stdin(to.as_ref()).map(|()| ExitCode::SUCCESS).map_err(wasmtime::Error::msg);
        }
        // Cargo runs this in the crate's folder.
        [component] => tokio::runtime::Runtime::new()?.block_on(compare(PathBuf::from("../..").join(component)))?,
        _ => return Err(wasmtime::Error::msg("Give the path of probe.wasm, from the repository's root.")),
    };
    Ok(ExitCode::from(u8::from(ratio > MOST)))
}
