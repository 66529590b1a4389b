//! Trusted. The group that a `SYMMETRY` generates, and its action on values.

use rustc_hash::FxHashSet;

use super::Machine;
use super::error::{Cause, Error, Result};
use super::value::{Set, Value, Values};

/// The image of each model value, by index.
pub(crate) type Permutation = Vec<u32>;

const LARGEST_GROUP: usize = 1 << 20;

impl Machine<'_> {
    /// The identity comes first, and alone if there is no `SYMMETRY`.
    pub fn symmetry_group(&self) -> Result<Vec<Permutation>> {
        let identity: Permutation = (0..self.model_values.len() as u32).collect();
        let mut group = vec![identity.clone()];
        let Some(symmetry) = &self.model.symmetry else { return Ok(group) };
        let blame = |error: Error| error.at(symmetry.span);
        let mut members = FxHashSet::from_iter([identity.clone()]);
        let mut generators = Vec::new();
        for function in self.evaluate(&symmetry.expr, &[], &[])?.to_set().map_err(blame)?.elements()
        {
            self.heed()?;
            let generator = permutation(function, identity.clone())
                .ok_or_else(|| blame(Error::expected("a permutation of model values", function)))?;
            if members.contains(&generator) {
                continue;
            }
            generators.push(generator);
            let mut done = 0;
            while let Some(member) = group.get(done).cloned() {
                self.heed()?;
                done += 1;
                for generator in &generators {
                    let product: Permutation =
                        member.iter().map(|&i| generator[i as usize]).collect();
                    if members.insert(product.clone()) {
                        group.push(product);
                    }
                }
                if group.len() > LARGEST_GROUP {
                    let message =
                        format!("the symmetry has more than {LARGEST_GROUP} permutations");
                    return Err(blame(Error::new(Cause::TooLarge, message)));
                }
            }
        }
        Ok(group)
    }

    /// The image of a value, given that of each of its parts.
    pub(super) fn permute(
        &self,
        value: &Value,
        by: &[u32],
        image: &mut dyn FnMut(&Value) -> Result<Value>,
    ) -> Result<Value> {
        let mut images =
            |parts: &[Value]| parts.iter().map(&mut *image).collect::<Result<Values>>();
        Ok(match value {
            Value::Model(word) => self.model_values[by[word.rank as usize] as usize].clone(),
            Value::Set(set) => Value::Set(Set::new(images(set.elements())?)),
            Value::Function(function) => {
                let (keys, results) = (function.domain().elements(), images(function.results())?);
                if keys.iter().all(|key| matches!(key, Value::Integer(_) | Value::String(_))) {
                    return Ok(Value::function(function.domain().clone(), results));
                }
                Value::mapping(images(keys)?.into_iter().zip(results))
            }
            _ => value.clone(),
        })
    }
}

fn permutation(function: &Value, mut images: Permutation) -> Option<Permutation> {
    for pair in function.as_function()?.pairs() {
        let (Value::Model(from), Value::Model(to)) = pair else { return None };
        images[from.rank as usize] = to.rank;
    }
    (images.iter().collect::<FxHashSet<_>>().len() == images.len()).then_some(images)
}
