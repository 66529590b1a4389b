//! Rechecks certificates. It uses one trusted crate, so it links no other code of this package.

#[global_allocator]
static ALLOCATOR: audit::Allocator = audit::Allocator;

fn main() {
    audit::main(audit::Manual(include_str!(concat!(env!("OUT_DIR"), "/diagnostics.md"))))
}
