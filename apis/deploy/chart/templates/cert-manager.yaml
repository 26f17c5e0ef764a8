{{- if and .Values.webhook.enabled (eq .Values.certificate.source "cert-manager") }}
{{- $name := include "karpenter-apis.name" . }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-tls
  namespace: {{ .Release.Namespace | quote }}
spec:
  dnsNames: [{{ $name }}.{{ .Release.Namespace }}.svc]
  duration: {{ .Values.certificate.duration }}
  renewBefore: {{ .Values.certificate.renewBefore }}
  secretName: {{ $name }}-tls
  issuerRef:
    {{- .Values.certificate.issuerRef | default (dict "kind" "Issuer" "name" (print $name "-ca")) | toYaml | nindent 4 }}
{{- if not .Values.certificate.issuerRef }}
---
# A long-lived CA signs the serving certificate, so that a renewal does not change what the API server must trust.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
spec:
  ca: {secretName: {{ $name }}-ca}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: {{ $name }}-ca
  namespace: {{ .Release.Namespace | quote }}
spec:
  isCA: true
  commonName: karpenter-webhook-ca
  duration: 87600h
  renewBefore: 2160h
  secretName: {{ $name }}-ca
  issuerRef: {kind: Issuer, name: {{ $name }}-root}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: {{ $name }}-root
  namespace: {{ .Release.Namespace | quote }}
spec:
  selfSigned: {}
{{- end }}
{{- end }}
