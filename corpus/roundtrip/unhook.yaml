# May a defaulting webhook go if it sets no default? Both targets have the same CRD, rules and all.
# Each gap is something that removing the webhook changes: `unhook check corpus/roundtrip --verbose`.
cases: [cases.yaml]
method: replace

targets:
  - name: webhook
    manifests: [&crd ../../apis/crds/karpenter.k8s.aws_ec2nodeclasses.yaml, registration.yaml]
    webhook:
      command: [go, run, ../../apis/cmd/roundtrip, "--port=$(PORT)", "--cert-dir=$(CERT_DIR)"]
      source: []
  - name: cel
    manifests: [*crd]

gaps:
  - target: cel
    kind: verdict
    cases: [an empty list of images, an id with empty tags, an update that empties the list of images]
    only: extra
    reason: The webhook dropped the empty value before the CRD's rule saw it.
  - target: cel
    kind: stored
    cases: [empty tags, a volume that is not the root]
    reason: The webhook dropped the empty value before it was stored.
