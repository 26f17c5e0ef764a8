# An alias that Karpenter cannot read ends its process.
base: _base.yaml
cases:
  - name: an alias with a version
    patch: {spec: {amiSelectorTerms: [{alias: "al2023@v20300101"}]}}
    expect: accepted
  - name: a Windows alias
    patch: {spec: {amiSelectorTerms: [{alias: "windows2019@latest"}]}}
    expect: accepted
  - name: a Windows alias with no version
    note: Found by unhook hunt. The CRD's rule crashes, which refuses the object.
    patch: {spec: {amiSelectorTerms: [{alias: "windows2019"}]}}
    expect: rejected
  - name: an alias with two at signs
    patch: {spec: {amiSelectorTerms: [{alias: "al2023@v1@v2"}]}}
    expect: rejected
    errors: [{field: "spec.amiSelectorTerms[0].alias"}]
  - name: an alias that ends in an at sign
    patch: {spec: {amiSelectorTerms: [{alias: "windows2022@latest@"}]}}
    expect: rejected
    errors: [{field: "spec.amiSelectorTerms[0].alias"}]
  - name: a stored alias of an unknown family
    legacy: true
    oldPatch: {spec: {amiSelectorTerms: [{alias: "ubuntu@latest"}]}}
    patch: {spec: {tags: {team: search}}}
    expect: rejected
    errors: [{field: "spec.amiSelectorTerms[0].alias"}]
  - name: an alias is mended
    legacy: true
    oldPatch: {spec: {amiSelectorTerms: [{alias: "al2023@v1@v2"}]}}
    patch: {spec: {amiSelectorTerms: [{alias: "al2023@v1"}]}}
    expect: accepted
  - name: a node class with a bad alias is deleted
    legacy: true
    oldPatch: {spec: {amiSelectorTerms: [{alias: "al2023@v1@v2"}]}}
    operation: DELETE
    expect: accepted
