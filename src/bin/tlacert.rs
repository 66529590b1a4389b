//! Checks TLA+ proofs and models, and writes certificates.

fn main() {
    tlacert::cli::main()
}
