fn main() {
    // Boa's parser and built-ins recurse, and the default stack of 1 MiB ends at shallow nesting.
    println!("cargo::rustc-link-arg-cdylib=-zstack-size=8388608");
    println!("cargo::rerun-if-changed=build.rs");
}
