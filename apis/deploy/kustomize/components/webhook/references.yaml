nameReference:
  - kind: MutatingWebhookConfiguration
    fieldSpecs:
      - {kind: ClusterRole, path: rules/resourceNames}
  - kind: ValidatingWebhookConfiguration
    fieldSpecs:
      - {kind: ClusterRole, path: rules/resourceNames}
