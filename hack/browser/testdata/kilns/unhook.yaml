cases: [cases]
method: replace
targets:
  - name: webhook
    manifests: [crd.yaml, webhook.yaml, defaulting.yaml]
    stripCEL: true
    webhook:
      command: [go, run, ., "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]
  - name: cel
    manifests: [crd.yaml]
  - name: policy
    manifests: [crd.yaml, policy.yaml]
    stripCEL: true
gaps:
  - target: policy
    kind: verdict
    field: spec.shelves
    message: do not fit
    reason: The controller turns a crowded kiln away.
waivers:
  - {message: peat is banned, reason: The schema knows only gas and wood.}
