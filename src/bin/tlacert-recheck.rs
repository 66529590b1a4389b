//! Rechecks certificates. It builds without the default features, from the trusted code alone.

fn main() {
    tlacert::cli::recheck_main()
}
