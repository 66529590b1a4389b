# Both run the tlacert that is on the PATH. One file can break another's proof, so each checks the
# whole project, or the paths in `args`.

- id: tlacert-check
  name: tlacert check
  description: Prove and explore what has changed, and update the certificates
  entry: tlacert check
  language: system
  pass_filenames: false
  files: \.(tla|cfg|pml|xml|q|tlacert)$|(^|/)tlacert\.toml$

- id: tlacert-frozen
  name: tlacert check --frozen
  description: Require every proof and model to have a current certificate
  entry: tlacert check --frozen
  language: system
  pass_filenames: false
  files: \.(tla|cfg|pml|xml|q|tlacert)$|(^|/)tlacert\.toml$
