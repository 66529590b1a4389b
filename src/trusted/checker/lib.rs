//! Trusted. Derives a certificate's claim afresh from its sources, and checks its evidence.
//!
//! Only [`check`] and [`check_read`] make a [`Certified`]. Nothing here opens a file or prints. The work
//! runs on the current thread pool, whose threads need `language::limits::STACK_BYTES` of stack.

mod claims;
mod conclusion;
mod findings;
pub mod induction;
pub mod library;
pub mod link;
mod method;
pub mod model;
pub mod obligation;
mod origin;
pub mod proof;
pub mod reference;
#[cfg(test)]
mod tests;
mod value;
mod verdict;

pub use claims::{Caveat, Claim};
pub use conclusion::Conclusion;
pub use findings::{Assumed, Call, Step, StepStatus, Theorem, TheoremStatus, Trace, TraceState};
use format::{Certificate, Contents, Digest, Fault, Kind, Limits};
use language::inputs::Inputs;
use language::spec::Spec;
use language::{Monitor, Progress, Refusal, Version};
pub use method::{Method, Tracker};
pub use value::Value;
pub use verdict::Verdict;

/// What the evidence of a certificate establishes: that its claim holds, that it is violated, or
/// that some of its steps are proved.
#[derive(Clone, Debug)]
pub struct Certified {
    digest: Digest,
    conclusion: Conclusion,
}

impl Certified {
    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn conclusion(&self) -> &Conclusion {
        &self.conclusion
    }

    pub fn into_conclusion(self) -> Conclusion {
        self.conclusion
    }
}

/// Checks the bytes of a certificate.
pub fn check(bytes: &[u8], limits: Limits) -> Result<Certified, Fault> {
    let certificate = Certificate::read(bytes, bytes.len() as u64, &limits, None)?;
    let conclusion = to_the_end(&certificate, Method::USUAL, &limits.monitor)?;
    Ok(Certified { digest: certificate.digest(), conclusion })
}

/// As [`check`], for a certificate that has been read. Its states may take `room` bytes.
pub fn check_read(
    certificate: &Certificate,
    room: u64,
    monitor: &Monitor,
) -> Result<Certified, Fault> {
    let conclusion = check_by(certificate, Method { room, ..Method::USUAL }, monitor)?;
    Ok(Certified { digest: certificate.digest(), conclusion })
}

/// Checks the method's share of the evidence, and gives what follows if the rest passes too.
pub fn check_by(
    certificate: &Certificate,
    method: Method,
    monitor: &Monitor,
) -> Result<Conclusion, Fault> {
    certificate.fits(&Limits::default())?;
    to_the_end(certificate, method, monitor)
}

fn to_the_end(
    certificate: &Certificate,
    method: Method,
    monitor: &Monitor,
) -> Result<Conclusion, Fault> {
    monitor.report(Progress::Rechecking);
    let conclusion = conclude(certificate, Some(method), monitor);
    // Work that was cut short shows nothing, and neither does the error that it ended with.
    if monitor.is_cancelled() { Err(Fault::Cancelled) } else { conclusion }
}

/// The claim and what it rests on. The evidence is not looked at.
pub fn describe(certificate: &Certificate) -> Result<Conclusion, Fault> {
    conclude(certificate, None, &Monitor::default())
}

/// The specification inside, if it loads.
pub fn spec_of(certificate: &Certificate) -> Option<Spec> {
    load(certificate.version, &certificate.contents().ok()?).ok()
}

fn conclude(
    certificate: &Certificate,
    method: Option<Method>,
    monitor: &Monitor,
) -> Result<Conclusion, Fault> {
    let contents = certificate.contents()?;
    let inputs = Inputs::stored(contents.inputs.clone()).into();
    let spec = Spec { monitor: monitor.clone(), inputs, ..load(certificate.version, &contents)? };
    let settings = contents.config.as_ref().and_then(Caveat::settings_of);
    let mut conclusion = match (contents.config, method) {
        (config, _) if certificate.has(Kind::InductionClaim) => {
            induction::recheck(spec, config, certificate, method.map(|method| method.shard))
        }
        (None, Some(method)) => proof::recheck(&spec, certificate, method.shard),
        (None, None) => proof::describe(&spec, certificate),
        (Some(config), Some(method)) => model::recheck(spec, config, certificate, method),
        (Some(config), None) => model::describe(spec, config, certificate),
    }?;
    conclusion.rests_on.extend(settings);
    Ok(conclusion)
}

fn load(version: Version, contents: &Contents) -> Result<Spec, Fault> {
    let loaded = language::load_as(version, contents.root.clone(), &contents.imports);
    let Some(spec) = loaded.spec else {
        let (sources, diagnostics) = (loaded.sources, loaded.diagnostics);
        return Err(Fault::Invalid(Refusal { sources, diagnostics }));
    };
    // The library's text may change from one release to the next.
    if let Some(absent) =
        spec.sources.iter().find(|s| !s.built_in && contents.named(&s.name).is_none())
    {
        return Err(Fault::malformed(format!("it does not hold {}", absent.name)));
    }
    // An auditor must not be shown a module that plays no part.
    let used = |name: &str| spec.sources.iter().any(|s| !s.built_in && s.name == name);
    match contents.imports.iter().find(|source| !used(&source.name)) {
        Some(idle) => Err(Fault::malformed(format!("nothing imports {}", idle.name))),
        None => Ok(spec),
    }
}
