webhook:
  enabled: true
  image: karpenter-webhook:dev
  imagePullSecrets: []
  replicas: 2
  resources:
    requests: {cpu: 50m, memory: 64Mi}
    limits: {memory: 256Mi}
  nodeSelector: {}
  tolerations: []

certificate:
  # self-managed or cert-manager.
  source: self-managed
  duration: 2160h
  renewBefore: 720h
  # With cert-manager: the name, kind and group of your own issuer. If empty, the chart makes a CA.
  issuerRef: {}

policies:
  # disabled; warn, which binds them with Warn and Audit; or deny, which also adds the mutating policy.
  mode: disabled
  # On Kubernetes 1.34 and 1.35: the API server has both the MutatingAdmissionPolicy
  # feature gate and the v1beta1 API turned on. Discovery shows only the second.
  mutatingBeta: false

# Only the webhook and the mutating policy can add a NodePool's default
# requirements. Set this to false to install with neither.
requireNodePoolDefaults: true
