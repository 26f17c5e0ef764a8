apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {name: selfsigned, namespace: system}
spec: {selfSigned: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: serving-cert, namespace: system}
spec:
  dnsNames: [mailroom-webhook-service.mailroom-system.svc]
  issuerRef: {kind: Issuer, name: mailroom-selfsigned}
  secretName: webhook-server-cert
