//! Trusted. The built-in modules, as TLA+ text. The semantics version fixes what they say.
//!
//! A definition whose whole body is the string `"primitive"` has no body: the kernel's axioms and
//! the evaluators give it its meaning.

macro_rules! modules {
    ($($name:ident)*) => {
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];

        pub fn text(module: &str) -> Option<&'static str> {
            match module {
                $(stringify!($name) => Some(include_str!(concat!(stringify!($name), ".tla"))),)*
                _ => None,
            }
        }
    };
}

modules! {
    Naturals Integers Reals Sequences FiniteSets Bags RealTime
    TLC TLCExt Randomization Json Toolbox TLAPS _Possible
}

const PUBLISHED: [(&str, &str); 2] = [
    (
        "https://github.com/tlaplus/tlapm (folder `library`)",
        "BagsTheorems FiniteSetTheorems NaturalsInduction SequenceTheorems WellFoundedInduction",
    ),
    (
        "https://github.com/tlaplus/CommunityModules (folder `modules`)",
        "BagsExt Bitwise CSV Combinatorics DifferentialEquations DyadicRationals FiniteSetsExt \
         FiniteSetsExtTheorems Folds FoldsTheorems FunctionTheorems Functions GraphTheorems \
         GraphViz Graphs HTML IOUtils Quorum QuorumTheorems Relation SVG SequencesExt \
         SequencesExtTheorems ShiViz Statistics UndirectedGraphs VectorClocks",
    ),
];

/// Where to get a well-known module that is not built in.
pub fn repository(module: &str) -> Option<&'static str> {
    let module = module.strip_suffix("_proofs").unwrap_or(module);
    let lists = |modules: &str| modules.split(' ').any(|listed| listed == module);
    PUBLISHED.iter().find(|(_, modules)| lists(modules)).map(|(repository, _)| *repository)
}
