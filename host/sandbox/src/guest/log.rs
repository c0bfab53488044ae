//! A guest's standard output, standard error and `log`, as one capped text.

use std::sync::Arc;

use async_trait::async_trait;
use bytes::Bytes;
use calzone_core::{Result, err, limits};
use parking_lot::Mutex;
use wasmtime_wasi::cli::{IsTerminal, StdoutStream};
use wasmtime_wasi::p2::{OutputStream, Pollable, StreamError, StreamResult};

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    pub fn add(&self, bytes: &[u8]) -> Result<()> {
        let mut log = self.0.lock();
        if log.len() + bytes.len() > limits::GUEST_LOG.bytes() {
            let error = err!(Limit, "The guest went over its output limit of {}.", limits::GUEST_LOG);
            return Err(error.hint("Print less, or write it to a file."));
        }
        log.extend_from_slice(bytes);
        Ok(())
    }

    pub fn take(&self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *self.0.lock())).into_owned()
    }
}

impl IsTerminal for Log {
    fn is_terminal(&self) -> bool {
        false
    }
}

impl StdoutStream for Log {
    fn p2_stream(&self) -> Box<dyn OutputStream> {
        Box::new(self.clone())
    }

    /// Only WASI 0.3 asks for this, and it is not linked.
    fn async_stream(&self) -> Box<dyn tokio::io::AsyncWrite + Send + Sync> {
        Box::new(tokio::io::sink())
    }
}

impl OutputStream for Log {
    fn write(&mut self, bytes: Bytes) -> StreamResult<()> {
        self.add(&bytes).map_err(|error| StreamError::Trap(error.into()))
    }

    fn flush(&mut self) -> StreamResult<()> {
        Ok(())
    }

    fn check_write(&mut self) -> StreamResult<usize> {
        Ok(super::streams::CHUNK)
    }
}

#[async_trait]
impl Pollable for Log {
    async fn ready(&mut self) {}
}
