# A long-lived CA signs the serving certificate, so that a renewal does not change
# what the API server must trust. The capitals are filled in by replacements.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: karpenter-webhook-root
  namespace: karpenter
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: karpenter-webhook-ca
  namespace: karpenter
spec:
  isCA: true
  commonName: karpenter-webhook-ca
  duration: 87600h
  renewBefore: 2160h
  secretName: CA
  issuerRef: {kind: Issuer, name: karpenter-webhook-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: karpenter-webhook-ca
  namespace: karpenter
spec:
  ca: {secretName: CA}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: karpenter-webhook-tls
  namespace: karpenter
spec:
  dnsNames: [SERVICE.NAMESPACE.svc]
  duration: 2160h
  renewBefore: 720h
  secretName: CERTIFICATE
  issuerRef: {kind: Issuer, name: karpenter-webhook-ca}
