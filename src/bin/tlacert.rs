//! Checks TLA+ proofs and models, and writes certificates.

#[global_allocator]
static ALLOCATOR: audit::Allocator = audit::Allocator;

fn main() {
    tlacert::cli::main()
}
