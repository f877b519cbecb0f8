policies: [policies/*.yaml]
plugins: [./rules.mjs]
rules:
  too-much-history:
    options: { maxRevisions: 5 }
