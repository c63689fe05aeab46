- id: basemodo-guard
  name: Basemodo guard
  description: Judges what is staged, as the platform would judge a push.
  language: python
  # pre-commit installs from the root of this repository. A policy with `when` needs the extra.
  additional_dependencies: [".[cel]"]
  # Opened paths only warn here: consent is asked once, on the pull request.
  entry: guard check --staged --allow-public
  # The guard reads the index itself, and a commit that only deletes is judged too.
  pass_filenames: false
  always_run: true
  # Without this, pre-commit hides the warnings of a hook that passes.
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: basemodo-guard-verify
  name: Basemodo guard (verify)
  description: Judges what is staged, and also refuses what would break the App's code or its Deploy.
  language: python
  additional_dependencies: [".[cel]"]
  entry: guard verify --staged --allow-public
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: "3.2.0"
