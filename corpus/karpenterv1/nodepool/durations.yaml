# The patterns allow any number of digits. Go holds 2562047h47m16s at most.
base: _base.yaml
cases:
  - name: expireAfter at the longest
    patch: {spec: {template: {spec: {expireAfter: 2562047h47m16s}}}}
    expect: accepted
  - name: expireAfter a second over
    patch: {spec: {template: {spec: {expireAfter: 2562047h47m17s}}}}
    expect: rejected
    errors: [{field: spec.template.spec.expireAfter}]
  - name: expireAfter of Never
    patch: {spec: {template: {spec: {expireAfter: Never}}}}
    expect: accepted
  - name: terminationGracePeriod at the longest
    patch: {spec: {template: {spec: {terminationGracePeriod: 2562047h47m16s}}}}
    expect: accepted
  - name: terminationGracePeriod a second over
    patch: {spec: {template: {spec: {terminationGracePeriod: 2562047h47m17s}}}}
    expect: rejected
    errors: [{field: spec.template.spec.terminationGracePeriod}]
  - name: terminationGracePeriod of Never
    patch: {spec: {template: {spec: {terminationGracePeriod: Never}}}}
    expect: rejected
    errors: [{field: spec.template.spec.terminationGracePeriod}]
  - name: consolidateAfter at the longest
    patch: {spec: {disruption: {consolidateAfter: 2562047h47m16s}}}
    expect: accepted
  - name: consolidateAfter a second over
    patch: {spec: {disruption: {consolidateAfter: 2562047h47m17s}}}
    expect: rejected
    errors: [{field: spec.disruption.consolidateAfter}]
  - name: consolidateAfter of Never
    patch: {spec: {disruption: {consolidateAfter: Never}}}
    expect: accepted
  - name: a row of nines for never
    patch: {spec: {template: {spec: {expireAfter: 9999999h}}}}
    expect: rejected
    errors: [{field: spec.template.spec.expireAfter}]
  - name: more digits than 64 bits hold
    patch: {spec: {template: {spec: {expireAfter: 9999999999999999999999999s}}}}
    expect: rejected
    errors: [{field: spec.template.spec.expireAfter}]
  - name: terms that overflow only together
    patch: {spec: {template: {spec: {expireAfter: 2000000h2000000h}}}}
    expect: rejected
    errors: [{field: spec.template.spec.expireAfter}]
  - name: repeated units
    patch: {spec: {template: {spec: {expireAfter: 1h1h30s5m}}}}
    expect: accepted
  - name: many leading zeros
    patch: {spec: {template: {spec: {expireAfter: 0000000000000000000000000000001h}}}}
    expect: accepted
  - name: a duration in days
    patch: {spec: {template: {spec: {expireAfter: 30d}}}}
    expect: rejected
    errors: [{field: spec.template.spec.expireAfter}]
  - name: a word that ends in Never
    patch: {spec: {template: {spec: {expireAfter: WhenNever}}}}
    expect: rejected
    errors: [{field: spec.template.spec.expireAfter}]
  - name: a budget at the longest
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "@daily", duration: 2562047h47m}]}}}
    expect: accepted
  - name: a budget a minute over
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "1"}, {nodes: "0", schedule: "@daily", duration: 2562047h48m}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets}]
  - name: a schedule with no duration
    patch: {spec: {disruption: {consolidateAfter: 1m, budgets: [{nodes: "0", schedule: "@daily"}]}}}
    expect: rejected
    errors: [{field: spec.disruption.budgets}]
