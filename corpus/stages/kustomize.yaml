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

  - &finalizer
    target: webhook-as-installed
    kind: warnings
    field: metadata.finalizers
    only: missing
    reason: The API server advises on a finalizer's name only once the CRD's rules have passed.
  - {<<: *finalizer, target: warning-as-installed}
  - {<<: *finalizer, target: no-webhook-as-installed}

  - &float
    target: webhook-as-installed
    kind: verdict
    field: spec
    message: an amount is written like 8.0
    only: extra
    reason: A CRD rule cannot read an integer-or-string that is sent as a float, so it refuses what it cannot check.
  - {<<: *float, target: warning-as-installed}
  - {<<: *float, target: no-webhook-as-installed}

  - &float-first
    target: webhook-as-installed
    kind: errors
    cases: ["*.json: a bad exponent beside a whole float"]
    reason: The CRD names the float, which keeps it from reading the exponent.
  - {<<: *float-first, target: warning-as-installed}
  - {<<: *float-first, target: no-webhook-as-installed}

  - &float-resent
    target: webhook-as-installed
    kind: verdict
    cases: [a stored fault beside a number that is resent as a float]
    only: extra
    reason: The API server takes 110.0 for a change from 110, so it does not ratchet the rules around it.
  - {<<: *float-resent, target: warning-as-installed}
  - {<<: *float-resent, target: no-webhook-as-installed}

  - &time-zone
    target: no-webhook
    kind: verdict
    field: spec.disruption.budgets
    message: time zone is unknown
    reason: CEL cannot ask whether a time zone exists without crashing when it does not.
  - {<<: *time-zone, target: no-webhook-as-installed}

  - &wrong-type
    target: no-webhook
    kind: verdict
    field: spec.template.metadata.labels
    message: must be of type
    legacy: true
    only: missing
    kubernetes: ">=1.30"
    reason: The schema lets a stored value of the wrong type stay, and no rule looks at types again.
  - {<<: *wrong-type, target: no-webhook-as-installed}
