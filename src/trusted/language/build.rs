fn main() -> Result<(), Box<dyn std::error::Error>> {
    grammar::generate(&[grammar::TLA, grammar::CONFIG])
}
