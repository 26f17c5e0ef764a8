cases: [cases.yaml]
targets:
  # The test supplies the webhook.
  - {name: all, manifests: [looms.yaml, policies.yaml, webhooks.yaml]}
