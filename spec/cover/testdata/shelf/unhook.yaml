# Every kind of rule, with a corpus that pins about half of the changes.
cases: [cases.yaml]
compare: errors
targets:
  - name: all
    manifests: [crd.yaml, policies.yaml]
