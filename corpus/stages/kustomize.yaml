# The corpus on what `kustomize build` prints for each stage of the migration.
#
# The CRDs' CEL rules run first, and would hide a missing webhook or policy. So
# each stage is run twice: without those rules, and exactly as it is installed.
cases: [../nodepool, ../nodeclaim, ../ec2nodeclass]
compare: errors

targets:
  - name: webhook
    manifests: &webhook
      - command: [../../hack/tool, kustomize, build, ../../apis/deploy/kustomize/stages/webhook]
    stripCEL: true
    webhook: &program
      command: [go, run, ../../apis/cmd/webhook, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]
  - name: warning
    manifests: &warning
      - command: [../../hack/tool, kustomize, build, ../../apis/deploy/kustomize/stages/warning]
    stripCEL: true
    webhook: *program
  - name: no-webhook
    manifests: &no-webhook
      - command: [../../hack/tool, kustomize, build, ../../apis/deploy/kustomize/stages/no-webhook]
    stripCEL: true

  - {name: webhook-as-installed, manifests: *webhook, webhook: *program}
  - {name: warning-as-installed, manifests: *warning, webhook: *program}
  - {name: no-webhook-as-installed, manifests: *no-webhook}

gaps:
  - target: warning
    kind: warnings
    message: Validation failed for ValidatingAdmissionPolicy
    only: extra
    reason: At this stage the policies warn of what the webhook refuses.

  - &ratchet
    target: webhook-as-installed
    kind: warnings
    legacy: true
    only: extra
    reason: The API server reports a CRD rule that an unchanged field breaks as a warning.
  - {<<: *ratchet, target: warning-as-installed}
  - {<<: *ratchet, target: no-webhook-as-installed}

  - &time-zone
    target: no-webhook
    kind: verdict
    field: spec.disruption.budgets
    message: time zone is unknown
    reason: CEL cannot ask whether a time zone exists without crashing when it does not.
  - {<<: *time-zone, target: no-webhook-as-installed}
