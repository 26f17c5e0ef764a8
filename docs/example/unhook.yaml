cases: [budgets.yaml]
targets:
  - name: webhook   # the baseline
    manifests: [../../apis/crds, registration.yaml]
    stripCEL: true  # keep the CRDs' own rules from answering for the webhook
    webhook:
      command: [go, run, ../../apis/cmd/webhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]
      source: []    # skip the list of rules in its Go code
  - name: cel       # a candidate: the CRDs alone
    manifests: [../../apis/crds]
