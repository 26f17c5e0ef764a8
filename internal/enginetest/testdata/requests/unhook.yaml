cases: [cases.yaml]
targets:
  # The test supplies the webhook.
  - {name: all, manifests: [hives.yaml, admission.yaml]}
