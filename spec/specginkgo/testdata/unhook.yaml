cases: [../../../internal/fixture/project/cases, legacy.yaml]
compare: errors
targets:
  - name: webhook
    manifests: [../../../internal/fixture/project/crd.yaml, ../../../internal/fixture/project/webhook.yaml]
    stripCEL: true
    webhook: {command: [kilnhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]}
  - name: cel
    manifests: [../../../internal/fixture/project/crd.yaml]
gaps:
  - target: cel
    kind: verdict
    field: spec.heat
    message: at most 1300
    legacy: true
    only: missing
    reason: The API server lets an unchanged field break a CRD rule.
  - {target: cel, kind: warnings, legacy: true, only: extra, reason: It then warns of that rule.}
