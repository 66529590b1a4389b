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

const COMMUNITY: &str = "Combinatorics DifferentialEquations DyadicRationals GraphViz HTML Quorum \
    QuorumTheorems SVG ShiViz Statistics UndirectedGraphs VectorClocks";

/// Where to get a well-known module that is not built in.
pub fn repository(module: &str) -> Option<&'static str> {
    let is_listed = COMMUNITY.split(' ').any(|listed| listed == module);
    is_listed.then_some("https://github.com/tlaplus/CommunityModules (folder `modules`)")
}
