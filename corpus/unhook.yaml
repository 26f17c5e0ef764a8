cases: [nodepool, nodeclaim, ec2nodeclass]
compare: errors

targets:
  - name: webhook
    manifests: [../apis/crds, ../apis/webhook/manifests.yaml]
    stripCEL: true
    webhook:
      command: [go, run, ../apis/cmd/webhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]
  - name: cel
    manifests: [../apis/crds]
  - name: policy
    manifests: [../apis/crds, ../apis/policies]
    stripCEL: true

gaps:
  - target: cel
    kind: stored
    field: spec.template.spec.requirements
    only: missing
    reason: A schema default cannot append to a list.
  - target: cel
    kind: warnings
    legacy: true
    only: extra
    reason: The API server reports a CRD rule that an unchanged field breaks as a warning.
  - target: cel
    kind: warnings
    field: metadata.finalizers
    only: missing
    reason: The API server advises on a finalizer's name only once the CRD's rules have passed.
  - target: cel
    kind: verdict
    cases: ["*.yaml: a broken * takes a status"]
    legacy: true
    only: extra
    kubernetes: "<1.33"
    reason: These servers do not ratchet CRD rules on a status write.
  - target: cel
    kind: verdict
    field: spec.disruption.budgets
    message: time zone is unknown
    reason: CEL cannot ask whether a time zone exists without crashing when it does not.
  - target: policy
    kind: verdict
    field: spec.disruption.budgets
    message: time zone is unknown
    reason: CEL cannot ask whether a time zone exists without crashing when it does not.
  - target: cel
    kind: verdict
    field: spec
    message: an amount is written like 8.0
    only: extra
    reason: A CRD rule cannot read an integer-or-string that is sent as a float, so it refuses what it cannot check.
  - target: cel
    kind: errors
    cases: ["*.json: a bad exponent beside a whole float"]
    reason: The CRD names the float, which keeps it from reading the exponent.
  - target: cel
    kind: verdict
    cases: [a stored fault beside a number that is resent as a float]
    only: extra
    reason: The API server takes 110.0 for a change from 110, so it does not ratchet the rules around it.
  - &wrong-type
    target: cel
    kind: verdict
    field: spec.template.metadata.labels
    message: must be of type
    legacy: true
    only: missing
    kubernetes: ">=1.30"
    reason: The schema lets a stored value of the wrong type stay, and no rule looks at types again.
  - {<<: *wrong-type, target: policy}

waivers:
  - rule: sum() < 1e19
    change: use <= for <
    reason: This only keeps the exact sum that follows from overflowing, and that sum refuses 1e19 too.
  - file: apis/internal/rules/change.go
    message: is not JSON
    reason: The API server sends a webhook only objects that it has decoded.
  - file: apis/internal/rules/change.go
    message: cannot be decoded
    reason: A JSON object fails to decode into these types only by a field's wrong type, which is another rejection.
