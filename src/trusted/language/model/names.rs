//! Trusted. What a name in a configuration refers to.

use std::sync::Arc;

use super::Outcome;
use super::scope::Named;
use crate::config::{Assignment, Name};
use crate::expr::Head;
use crate::route::RouteId;
use crate::spec::{self, ModuleId, Spec, SymbolKind};
use crate::{Diagnostic, Version};

pub(super) const UNKNOWN: &str = "tlacert::config::unknown_name";

/// The constant or definition that an assignment replaces.
pub(super) fn target(spec: &Spec, assignment: &Assignment) -> Outcome<Named> {
    let mut module = spec.root;
    if let Some(name) = &assignment.module {
        let found = spec.modules.iter().position(|module| module.name == name.text);
        module = found.map(|index| ModuleId(index as u32)).ok_or_else(|| {
            Diagnostic::error(UNKNOWN, format!("the specification uses no module `{}`", name.text))
                .label(name.span, "named here")
                .help("name a module that the root extends or instantiates")
        })?;
    }
    let named = look_up(spec, module, &assignment.name)?;
    match named.head {
        Head::Symbol(symbol)
            if spec[symbol].kind != SymbolKind::Constant
                || !spec[spec.root].parameters.contains(&symbol) =>
        {
            let message = format!(
                "`{}` is neither a definition nor a constant of the root module",
                assignment.name.text
            );
            Err(Diagnostic::error("tlacert::config::not_constant", message)
                .label(assignment.span, "given a value here")
                .help("a variable gets its values from the behavior, and an instance's constant from `WITH`"))
        }
        _ => Ok(named),
    }
}

fn visible(spec: &Spec, module: ModuleId, name: &Name) -> Option<Named> {
    let head = match *spec[module].names.get(&name.text)? {
        spec::Name::Symbol(symbol) => Head::Symbol(symbol),
        spec::Name::Definition(id) => Head::Definition(id),
        spec::Name::Fact(fact) => Head::Definition(spec[fact].definition?),
    };
    let route = spec[module].routes.get(&name.text).copied().unwrap_or(RouteId::DIRECT);
    Some(Named { head, route })
}

/// A name that the root does not see, because it is `LOCAL` to a module that the root extends.
fn local(spec: &Spec, name: &Name) -> Outcome<Option<Named>> {
    let written =
        spec.lineage.iter().filter(|&&id| !spec.sources.get(spec[id].span.source).built_in);
    let mut found = written.filter_map(|&id| Some((&spec[id].name, visible(spec, id, name)?)));
    match (found.next(), found.next()) {
        (Some((one, _)), Some((other, _))) => {
            let message = format!("`{}` is `LOCAL` to both `{one}` and `{other}`", name.text);
            Err(Diagnostic::error("tlacert::config::ambiguous", message)
                .label(name.span, "named here")
                .help(format!("name the module of what is replaced, as in `Op <- [{one}] D`")))
        }
        (only, _) => Ok(only.map(|(_, named)| named)),
    }
}

pub(super) fn look_up(spec: &Spec, module: ModuleId, name: &Name) -> Outcome<Named> {
    let mut found = visible(spec, module, name);
    if found.is_none() && module == spec.root && spec.version > Version::First {
        found = local(spec, name)?;
    }
    found.ok_or_else(|| {
        let names = &spec[module].names;
        let distance = |other: &&Arc<str>| {
            strsim::osa_distance(&other.to_lowercase(), &name.text.to_lowercase())
        };
        let nearest = names
            .keys()
            .min_by_key(distance)
            .filter(|other| 3 * distance(other) <= name.text.len());
        let message = format!("module `{}` does not define `{}`", spec[module].name, name.text);
        Diagnostic::error(UNKNOWN, message)
            .label(name.span, "named here")
            .respelt(nearest.map(|name| &**name))
            .help(match nearest {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => {
                    "a configuration can use only names that the module declares or defines".into()
                }
            })
    })
}
