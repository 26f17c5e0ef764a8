cases: [cases.yaml]
targets:
  - name: webhook
    manifests: [crd.yaml, registration.yaml]
    webhook:
      command: [go, run, ., "$(PORT)", "$(CERT_DIR)"]
      source: [.]
  - name: bare
    manifests: [crd.yaml]
