//! A guest for the tests, made with `wit-bindgen` alone. Its functions become tools by reflection.

use exports::example::plain::files;
use exports::example::plain::orders::{self, Delivery, Order, OvenBorrow};

wit_bindgen::generate!();

struct Plain;

impl Guest for Plain {
    fn shout(words: String) {
        println!("{}", words.to_uppercase());
    }
}

impl orders::Guest for Plain {
    type Oven = Self;

    fn repeat(order: Order) -> Order {
        order
    }

    fn greet(first_name: Option<String>) -> String {
        format!("Hello, {}.", first_name.as_deref().unwrap_or("stranger"))
    }

    fn divide(top: u64, bottom: u64) -> Result<u64, String> {
        top.checked_div(bottom).ok_or_else(|| "Nothing divides by zero.".into())
    }

    fn refuse() -> Result<(), Delivery> {
        Err(Delivery::ToTable(7))
    }

    fn clean(_: OvenBorrow<'_>) {}

    fn version() -> u8 {
        1
    }
}

impl orders::GuestOven for Plain {
    fn new() -> Self {
        Self
    }

    fn heat(&self) -> u32 {
        450
    }
}

impl files::Guest for Plain {
    fn read_file(file_name: String) -> Result<String, String> {
        std::fs::read_to_string(file_name).map_err(|error| error.to_string())
    }

    fn write_file(file_name: String, bytes: Vec<u8>) -> Result<(), String> {
        std::fs::write(file_name, bytes).map_err(|error| error.to_string())
    }

    fn zeros(count: u32) -> Vec<u8> {
        vec![0; count as usize]
    }

    fn connect(address: String) -> Result<(), String> {
        std::net::TcpStream::connect(address).map(drop).map_err(|error| error.to_string())
    }

    fn version() -> u8 {
        2
    }
}

#[cfg(target_family = "wasm")]
export!(Plain);
