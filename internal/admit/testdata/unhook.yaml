# The requests whose responses are recorded. Each version of Kubernetes runs the
# first target that it serves. To record them again:
#
#   go test ./envtest -record 1.23,1.25,1.29,1.30,1.34
cases: [cases.yaml]
targets:
  - {name: mutating-policies, manifests: [crd.yaml, webhooks.yaml, policies.yaml, mutations.yaml]}
  - {name: validating-policies, manifests: [crd.yaml, webhooks.yaml, policies.yaml]}
  - {name: no-policies, manifests: [crd.yaml, webhooks.yaml]}
