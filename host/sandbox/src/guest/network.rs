//! `wasi:http` links, so that any component loads, and every request is denied. Sockets are
//! switched off where the WASI context is built.

use wasmtime::component::{Linker, Resource};
use wasmtime_wasi_http::p2::bindings::http::types::{self, ErrorCode};
use wasmtime_wasi_http::{Error, RequestOptions, WasiBody, WasiHttpCtxView, WasiHttpHooks, WasiHttpView};

use super::instance::State;

/// At once and not through a future, whose timing a program could see.
pub fn deny_requests(linker: &mut Linker<State>) -> wasmtime::Result<()> {
    type Arguments = (Resource<types::OutgoingRequest>, Option<Resource<types::RequestOptions>>);
    let mut handler = linker.instance("wasi:http/outgoing-handler@0.2.12")?;
    handler.func_wrap("handle", |mut store, (request, _): Arguments| {
        let _ = store.data_mut().table.delete(request);
        Ok((Err::<Resource<types::FutureIncomingResponse>, _>(ErrorCode::HttpRequestDenied),))
    })
}

impl WasiHttpView for State {
    fn http(&mut self) -> WasiHttpCtxView<'_> {
        WasiHttpCtxView { hooks: &mut self.no_hosts, table: &mut self.table, ctx: &mut self.http }
    }
}

pub struct NoHosts;

type Io = Box<dyn Future<Output = Result<(), Error>> + Send>;

impl WasiHttpHooks for NoHosts {
    fn send_request(
        &mut self,
        _: http::Request<WasiBody>,
        _: Option<RequestOptions>,
        _: Io,
    ) -> Box<dyn Future<Output = Result<(http::Response<WasiBody>, Io), Error>> + Send> {
        Box::new(async { Err(Error::HttpRequestDenied) })
    }
}
