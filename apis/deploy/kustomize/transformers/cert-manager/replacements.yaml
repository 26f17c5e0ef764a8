apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: cert-manager-names
replacements:
  - source: {kind: Service, name: karpenter-webhook, fieldPath: metadata.name}
    targets:
      - select: {kind: Certificate, name: karpenter-webhook-tls}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ., index: 0}
  - source: {kind: Service, name: karpenter-webhook, fieldPath: metadata.namespace}
    targets:
      - select: {kind: Certificate, name: karpenter-webhook-tls}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ., index: 1}
  - source: {kind: Certificate, name: karpenter-webhook-tls, fieldPath: metadata.namespace}
    targets:
      - select: {group: admissionregistration.k8s.io, name: karpenter-webhook}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 0}
  - source: {kind: Certificate, name: karpenter-webhook-tls, fieldPath: metadata.name}
    targets:
      - select: {group: admissionregistration.k8s.io, name: karpenter-webhook}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 1}
      - select: {kind: Certificate, name: karpenter-webhook-tls}
        fieldPaths: [spec.secretName]
      - select: {kind: Deployment, name: karpenter-webhook}
        fieldPaths: ["spec.template.spec.volumes.[name=certificate].secret.secretName"]
  - source: {kind: Certificate, name: karpenter-webhook-ca, fieldPath: metadata.name}
    targets:
      - select: {kind: Certificate, name: karpenter-webhook-ca}
        fieldPaths: [spec.secretName]
      - select: {kind: Issuer, name: karpenter-webhook-ca}
        fieldPaths: [spec.ca.secretName]
