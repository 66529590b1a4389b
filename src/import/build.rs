fn main() -> Result<(), Box<dyn std::error::Error>> {
    grammar::generate(&[grammar::PLUSCAL, grammar::PROMELA, grammar::UPPAAL])
}
