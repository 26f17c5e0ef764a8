base: _base.yaml
cases:
  - name: a Windows alias
    patch: {spec: {amiSelectorTerms: [{alias: windows2019@latest}]}}
    expect: accepted
  - name: a Windows alias with no version
    note: Found by unhook hunt. The CRD's rule crashes, which refuses the object.
    patch: {spec: {amiSelectorTerms: [{alias: windows2019}]}}
    expect: rejected
