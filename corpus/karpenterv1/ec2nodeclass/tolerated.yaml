# The v1beta1 webhook refused these, and Karpenter handles them.
base: _base.yaml
cases:
  - name: a subnet term with id and tags beside a clean one
    note: The controller ignores the tags.
    patch: {spec: {subnetSelectorTerms: [{id: subnet-0a1, tags: {tier: private}}, {id: subnet-0b2}]}}
    expect: accepted
  - name: a subnet term with only empty tags
    note: The controller asks for subnets with no filter.
    patch: {spec: {subnetSelectorTerms: [{tags: {}}]}}
    expect: accepted
